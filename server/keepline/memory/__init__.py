"""The rules: saving, suggesting, ageing, tidying, todos and the digest."""
