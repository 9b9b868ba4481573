"""Stand-ins for terminals and fonts that have only ASCII. Each takes the width of its original."""

import locale
import os
import sys
import unicodedata
from functools import cache

from gdtui.text.widths import text_width

_STANDS_FOR = {
    "-": "─−–—╌⁻",
    "|": "│",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼±",
    ">": "▸›→≥",
    "<": "‹≤",
    "=": "←",
    "^": "↑▲",
    "A": "△",
    "/": "↗↙",
    "\\": "↖↘",
    "v": "↓▼√✓",
    "*": "·×★",
    "o": "•○",
    "O": "●",
    "@": "◆",
    "&": "◇",
    "#": "■█▀",
    "%": "□",
    "'": "′",
    ".": "…",
    ":": "┊",
    "~": "≈",
    "a": "α",
    "b": "β",
    "d": "∂δ",
    "e": "ε",
    "l": "λ",
    "m": "μ",
    "p": "π",
    "s": "σ",
    "t": "θ",
    "x": "✕χ",
    "S": "Σ",
}
_ASCII = {glyph: stand_in for stand_in, glyphs in _STANDS_FOR.items() for glyph in glyphs}
_ASCII |= {"x̄": "X", "ȳ": "Y", "ᵀ": "T", "m̂": "M", "ŝ": "S", "░": "="}


@cache
def ascii_for(glyph: str) -> str:
    if glyph in _ASCII:
        return _ASCII[glyph]
    if "\u2800" <= glyph <= "\u28ff":
        dots = ord(glyph[0]) - 0x2800
        return " '.:"[bool(dots & 0x1B) + 2 * bool(dots & 0xE4)]
    width = text_width(glyph)
    bare = unicodedata.normalize("NFKD", glyph).encode("ascii", "ignore").decode()
    return bare[:width].ljust(width, "?")


def is_drawing(glyph: str) -> bool:
    """Say whether it is one of gdtui's own signs, and so no letter of a user's."""
    return glyph in _ASCII or not glyph[0].isalpha()


def terminal_is_utf8() -> bool:
    # Python itself turns LANG=C into UTF-8, and notes that by switching its UTF-8 mode on.
    coerced = sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ and sys.version_info < (3, 15)
    return not coerced and locale.getencoding().lower().replace("-", "") == "utf8"


def printable(text: str) -> str:
    """Return the text as standard output can carry it."""
    encoding = sys.stdout.encoding if sys.stdout else "ascii"
    return "".join(c if c.encode(encoding, "ignore") else ascii_for(c) for c in text)
