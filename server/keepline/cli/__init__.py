"""The command-line front. It translates, and decides nothing."""
