"""Clinical measures, what patients scored on them, and their daily steps."""
