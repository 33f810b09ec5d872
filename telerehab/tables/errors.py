class TableError(ValueError):
    """Says in one line what is wrong with a file, and where."""

    def __init__(self, cause: str, *, row: int | None = None, column: str | None = None) -> None:
        places = [f"row {row}"] if row else []
        places += [f"column {quoted(column)}"] if column else []
        super().__init__(f"In {', '.join(places)}: {cause}" if places else cause)
        self.cause, self.row, self.column = cause, row, column


def quoted(text: str) -> str:
    """A cell as a message shows it: short, on one line, and with no control characters."""
    return repr(text if len(text) <= 60 else f"{text[:60]}...")
