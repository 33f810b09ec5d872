"""The face of the command line."""
