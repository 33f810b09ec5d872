"""The baseline for uploads: results taken in as a tutorial would do it."""
