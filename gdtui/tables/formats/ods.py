"""What the workbook reader cannot do for an ods file: tell which cells are merged or hidden."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, BinaryIO
from xml.etree import ElementTree

Merged = tuple[tuple[int, int], tuple[int, int]]  # the first and last row and column, from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_BLOCK_BYTES = 1 << 20


def merged_cells(file: BinaryIO, sheet: str) -> list[Merged]:
    """The first column of each range merged over several rows. Other workbooks give none."""
    found: list[Merged] = []
    row = 0
    for element in _elements(file, sheet, "table-row", b"number-rows-spanned"):
        column = 0
        for cell in element:
            if (height := _count(cell, "rows-spanned")) > 1:
                found.append(((row, column), (row + height - 1, column)))
            column += _count(cell, "columns-repeated")
        row += _count(element, "rows-repeated")
    return found


def collapsed_columns(file: BinaryIO, sheet: str) -> list[range]:
    """The hidden runs of columns, counted from 0. Other workbooks give none."""
    runs, end = [], 0
    for element in _elements(file, sheet, "table-column", b'visibility="collapse"'):
        start, end = end, end + _count(element, "columns-repeated")
        if element.get(f"{_TABLE}visibility") == "collapse":
            runs.append(range(start, end))
    return runs


def _elements(file: BinaryIO, sheet: str, tag: str, word: bytes) -> Iterator[ElementTree.Element]:
    """A sheet's rows or columns, if the file has that word anywhere."""
    with (
        suppress(KeyError, zipfile.BadZipFile, ElementTree.ParseError),
        zipfile.ZipFile(file) as archive,
        archive.open("content.xml") as part,
    ):
        # Looking for the word is far quicker than parsing, and most files lack it.
        if not _mentions(part, word):
            return
        part.seek(0)
        name = None
        for event, element in ElementTree.iterparse(part, ["start", "end"]):
            if event == "start" and element.tag == f"{_TABLE}table":
                name = element.get(f"{_TABLE}name")
            elif event == "end" and element.tag in (_TABLE + tag, f"{_TABLE}table-row"):
                if name == sheet and element.tag == _TABLE + tag:
                    yield element
                element.clear()


def _mentions(part: IO[bytes], word: bytes) -> bool:
    tail = b""
    while block := part.read(_BLOCK_BYTES):
        if word in tail + block:
            return True
        tail = block[-len(word) :]
    return False


def _count(element: ElementTree.Element, what: str) -> int:
    digits = element.get(f"{_TABLE}number-{what}", "")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 1
