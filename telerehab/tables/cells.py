"""What holds for a cell or a name in any kind of file."""

import re
import unicodedata

BLANKS = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", ".", "?", "-", "--", "\u2013", "\u2014"]
)
SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average|median|sd):?", re.IGNORECASE)  # of a row


class StoredNumber(str):
    """A workbook's number. Unlike in typed text, its point can only be a decimal point."""


def is_blank(text: str) -> bool:
    """For numbers and dates. In a column of text, NA may be someone's initials."""
    return text.lower() in BLANKS


def key(name: str) -> str:
    """The same for names that differ only in case, spacing, hyphens or underscores."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name)).casefold()
