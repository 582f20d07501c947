"""The language-server front. It translates, and decides nothing."""
