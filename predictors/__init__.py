"""Outcome models: a cohort in, a fitted model and its validation out. No Django."""
