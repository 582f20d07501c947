"""The one catalogue of operations: arguments, handlers and row wording."""
