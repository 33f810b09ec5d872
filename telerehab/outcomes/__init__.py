"""Models of how patients will do, and their predictions."""
