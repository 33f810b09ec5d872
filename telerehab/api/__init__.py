"""The face of HTTP and JSON. It translates, and holds no rules."""
