"""Reading the variables that configure an installation. A faulty one stops the start, by name."""

import os
import re
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def variable(name: str, read: Callable[[str], Value], default: str, expected: str) -> Value:
    try:
        return read(os.environ.get(name) or default)
    except (ValueError, KeyError):  # whose messages could quote a password
        raise SystemExit(f"{name} must be {expected}.") from None


def number(name: str, default: int, *, least: int = 1) -> int:
    def read(text: str) -> int:
        if int(text) < least:
            raise ValueError
        return int(text)

    return variable(name, read, str(default), f"a whole number, at least {least}")


def host_names(name: str) -> list[str]:
    def read(text: str) -> list[str]:
        if not re.fullmatch(r"([\w.*, -]|\[[\da-f:]+\])*", text):
            raise ValueError
        return text.replace(",", " ").split()

    return variable(name, read, "", "names such as rehab.example.org, with no scheme or port")


def needed(name: str, by: str) -> str:
    return variable(name, lambda _: os.environ[name], "", f"set, since {by} is")
