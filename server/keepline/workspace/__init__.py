"""Which workspace a folder belongs to, and anchors into its files."""
