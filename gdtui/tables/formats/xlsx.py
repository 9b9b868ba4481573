"""What the workbook reader cannot do for an xlsx file: tell hidden columns, and skip strays."""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from itertools import pairwise
from typing import BinaryIO
from xml.etree import ElementTree

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>.*?</c>', re.S)
_MANY_CELLS = 500_000
_MOST_STRAYS = 20
_FAR = 500  # This many empty rows or columns part a stray cell from the table.


def hidden_columns(file: BinaryIO, sheet: str) -> list[range]:
    """The hidden runs of columns, counted from 0. Other kinds of workbook give none."""
    hidden = []
    try:
        with zipfile.ZipFile(file) as archive, archive.open(_parts(archive)[sheet]) as part:
            for _, element in ElementTree.iterparse(part, ["start"]):
                if element.tag.endswith("}sheetData"):
                    break
                if element.tag.endswith("}col") and element.get("hidden") in ("1", "true"):
                    hidden.append(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))
    except (KeyError, ValueError, zipfile.BadZipFile, ElementTree.ParseError):
        return []
    return hidden


def without_strays(file: BinaryIO) -> tuple[BinaryIO, dict[str, list[str]]]:
    """The workbook less the few cells that lie far beyond all others, and their names by sheet.

    The reader takes memory for every cell up to a sheet's last, empty or not.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            strays, trimmed = {}, {}
            for sheet, part in _parts(archive).items():
                if _is_mostly_empty(archive, part):
                    trimmed[part], strays[sheet] = _trim(archive.read(part))
        return (repacked(file, trimmed), strays) if any(strays.values()) else (file, {})
    except (KeyError, zipfile.BadZipFile, ElementTree.ParseError):
        return file, {}


def repacked(file: BinaryIO, changed: dict[str, bytes]) -> BinaryIO:
    """The workbook in a fresh zip, with those parts changed."""
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(copy, "w") as rewritten:
        for part in dict.fromkeys(archive.namelist()):
            rewritten.writestr(part, changed.get(part) or archive.read(part))
    copy.seek(0)
    return copy


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name in the zip of each sheet's part."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    return {
        element.attrib["name"]: posixpath.join("xl", targets[value]).removeprefix("/")
        for element in book.iterfind("{*}sheets/{*}sheet")
        for key, value in element.attrib.items()
        if key.endswith("}id")
    }


def _is_mostly_empty(archive: zipfile.ZipFile, part: str) -> bool:
    with archive.open(part) as stream:
        last = _LAST_CELL.search(stream.read(4096))
    cells = _column_number(last[1]) * int(last[2]) if last else 0
    return cells > max(_MANY_CELLS, archive.getinfo(part).file_size // 10)


def _trim(sheet: bytes) -> tuple[bytes, list[str]]:
    cells = _CELL.findall(sheet)
    last_column = _edge([_column_number(letters) for letters, _ in cells])
    last_row = _edge([int(digits) for _, digits in cells])
    strays = []

    def kept(cell: re.Match[bytes]) -> bytes:
        if _column_number(cell[1]) <= last_column and int(cell[2]) <= last_row:
            return cell[0]
        strays.append((cell[1] + cell[2]).decode())
        return b""

    return _CELL.sub(kept, sheet), strays


def _edge(places: Sequence[int]) -> int:
    """The last row or column before a wide gap with only a few cells beyond it."""
    outer = sorted(places)[max(len(places) - _MOST_STRAYS - 1, len(places) // 2) :]
    before_gaps = (near for near, far in pairwise(outer) if far - near > _FAR)
    return next(before_gaps, max(places, default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
