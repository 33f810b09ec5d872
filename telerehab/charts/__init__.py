"""Draws the plots, tables and sections of `predictors.report`, with no script and no inline style."""
