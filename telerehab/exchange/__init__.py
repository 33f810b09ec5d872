"""A clinic's data, in from spreadsheets and out again."""
