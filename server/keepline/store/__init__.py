"""SQLite files, and all SQL."""
