"""Clients for the language model that a user may configure."""
