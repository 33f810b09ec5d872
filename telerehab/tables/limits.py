"""Past these a file is refused. docs/files.md states them."""

MEGABYTE = 10**6
MOST_BYTES = 1000 * MEGABYTE
MOST_UNPACKED_BYTES = 300 * MEGABYTE  # of a workbook, whose distinct texts are held in memory
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2000
LONGEST_LINE = 1_000_000  # characters
MOST_UPLOAD_BYTES = 200 * MEGABYTE  # through the admin
MOST_SHEET_ROWS = 2**20  # that a spreadsheet can open
