"""A clinic's tasks and their versions."""
