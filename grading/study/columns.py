"""Fits text into a terminal's columns. Colour codes take none, and a Chinese character two."""

from __future__ import annotations

import re
import unicodedata

COLOUR = r"\033\[[0-9;]*m"
PLAIN = "\033[0m"


def _pieces(text: str) -> list[tuple[str, int]]:
    """Each colour code and each character, with the columns that it takes."""

    def columns(piece: str) -> int:
        if len(piece) > 1 or unicodedata.combining(piece):
            return 0
        return 2 if unicodedata.east_asian_width(piece) in "WF" else 1

    return [(piece, columns(piece)) for piece in re.findall(f"{COLOUR}|.", text)]


def width_of(text: str) -> int:
    return sum(columns for _, columns in _pieces(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrapped(line: str, width: int) -> list[str]:
    """Breaks at a space where it can. Later rows are indented, and carry the colour on."""
    pieces = _pieces(line.expandtabs(4).rstrip())
    indent = min(len(line) - len(line.lstrip(" ")) + 2, width // 3)
    rows: list[str] = []
    colour = ""
    while True:
        end = _break_at(pieces, width - indent if rows else width)
        row = (" " * indent + colour if rows else "") + "".join(text for text, _ in pieces[:end])
        colour = ["", *re.findall(COLOUR, row)][-1].replace(PLAIN, "")
        rows.append(row.rstrip(" ") + (PLAIN if colour else ""))
        pieces = pieces[end:]
        if not pieces:
            return rows


def _break_at(pieces: list[tuple[str, int]], width: int) -> int:
    used = after_space = 0
    for index, (text, columns) in enumerate(pieces):
        used += columns
        if used > width:
            return index + 1 if text == " " else after_space or max(index, 1)
        if text == " " and used > width // 2:
            after_space = index + 1
    return len(pieces)
