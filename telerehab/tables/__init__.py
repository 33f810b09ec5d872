"""Tables as people really save them: CSV, TSV and xlsx. Light enough for a web process."""
