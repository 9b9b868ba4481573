"""Text in aligned columns, counting wide characters as a terminal does."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

_DECIMAL = re.compile(r"-?\d+(\.\d+|)")


def character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def text_width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(character_width, text))


def _on_the_point(column: Sequence[str]) -> list[str]:
    tails = {cell: len(found[1]) for cell in column if (found := _DECIMAL.fullmatch(cell))}
    longest = max(tails.values(), default=0)
    return [cell + " " * (longest - tails.get(cell, longest)) for cell in column]


def aligned(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    """The first column to the left, the others to the right, with numbers' points in line."""
    rows = list(zip(*map(_on_the_point, zip_longest(*rows, fillvalue="")), strict=True))
    widths = [max(map(text_width, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = []
    for row in rows:
        pads = [" " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=False)]
        cells = [row[0] + pads[0], *map(str.__add__, pads[1:], row[1:])]
        lines.append((indent + "  ".join(cells)).rstrip())
    return lines
