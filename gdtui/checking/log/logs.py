"""A log's columns of printed numbers, from a file or from the list that a loop kept."""

import io
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gdtui.checking.log.lines import Family, families
from gdtui.checking.log.names import is_step
from gdtui.checking.log.printed import digits_of
from gdtui.core.data import Floats
from gdtui.records import frozen
from gdtui.tables.formats.decoding import Decoder
from gdtui.tables.formats.source import format_of, opened
from gdtui.tables.read import read_cells
from gdtui.tables.table import ReadOptions
from gdtui.tables.values.cells import read_number
from gdtui.text.errors import InputError
from gdtui.text.progress import quiet

MODEL_LINE = "step 1: a=0.1052, b=0.00296, loss=177.45"
_PLAIN = re.compile(
    r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,4})?|nan|inf(?:inity)?)", re.A | re.I
)
_CAREFULLY_READ = 1_000_000  # characters, past which a table is read as printed lines are


@frozen
class Log:
    name: str
    titles: list[str]  # empty where a column has none
    cells: list[Floats]  # for each column, as `digits_of` gives them


def read_log(source: Path | bytes, name: str, reading: ReadOptions) -> Log:
    with opened(source, name, quiet) as file:
        content = file.read()
    try:
        log = _read(content, name, ReadOptions())
    except InputError as doubt:
        # The options are the data's. They reach the log only where it leaves the same thing open.
        if doubt.option not in ("decimal", "encoding", "sheet"):
            raise
        log = _read(content, name, ReadOptions(**{doubt.option: getattr(reading, doubt.option)}))
    if not log.cells:
        raise InputError(f"{name} has no lines of numbers. Print one a step, as in: {MODEL_LINE}")
    return log


def _read(content: bytes, name: str, reading: ReadOptions) -> Log:
    file = io.BytesIO(content)
    if format_of(file, name) != "text":
        return _table(content, name, reading)
    text = "".join(Decoder(file, name, reading.encoding).blocks())
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("−", "-")
    if not text.isascii():  # Digits of any script are read as such.
        text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    if not (found := families(text)):
        return Log(name, [], [])
    main = max(reversed(found), key=_claim)
    if any(main.wording.titles):
        return _joined(name, main, found)
    if not main.wording.brackets and len(text) < _CAREFULLY_READ and _is_delimited(text):
        return _table(content, name, reading)
    log = _joined(name, main, found)
    return Log(name, _header(main, len(log.cells)) or log.titles, log.cells)


def _claim(family: Family) -> tuple[bool, int, bool, int]:
    """The log is the largest family, but chatter may outnumber lines that name what they hold."""
    size = len(family.lines)
    return size > 2 and family.named > 0, size, not family.is_opening, family.named


def _joined(name: str, main: Family, found: list[Family]) -> Log:
    """Put the several lines of one step side by side, and a lone result under its opening line."""
    parts, taken = [main], set(main.wording.titles)
    for other in reversed(found):
        titles = set(other.wording.titles)
        if other is main or len(other.lines) != len(main.lines) or other.is_opening:
            continue
        if len(main.lines) == 1:
            belongs = bool(other.named or any(map(is_step, titles))) and not titles & taken
        else:
            belongs = other.lines[0] < main.lines[1] and main.lines[0] < other.lines[1]
        if belongs:
            parts.append(other)
            taken |= titles
    columns = [each for part in sorted(parts, key=lambda p: p.lines[0]) for each in _columns(part)]
    openings = [each for each in found if each.is_opening and each.lines[0] < main.lines[0]]
    if len(main.lines) == 1 and any(each.named for each in openings):
        first = [column for opening in openings for column in _columns(opening)]
        for place, (title, cells) in enumerate(columns):
            same = next((n for n, each in enumerate(first) if each[0] == title), None)
            start = digits_of(pa.array([None], pa.string())) if same is None else first.pop(same)[1]
            columns[place] = title, np.hstack([start * (not is_step(title)), cells])
    return Log(name, [title for title, _ in columns], [cells for _, cells in columns])


def _columns(family: Family) -> list[tuple[str, Floats]]:
    titles = family.wording.titles
    return [(title, digits_of(family.column(place))) for place, title in enumerate(titles)]


def _is_delimited(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    counts = ({line.count(mark) for line in lines} for mark in ",;\t")
    return any(len(each) == 1 and 0 not in each for each in counts)


def _header(family: Family, size: int) -> list[str] | None:
    """Find the names in the last line of words above a family of bare numbers."""
    above = family.text[: family.spans[0, 0, 0]].decode().splitlines()[-4:]
    for line in [line for line in above if re.search(r"[^\W\d]", line)][-1:]:
        for names in (re.split(r"[,;\t|]", line.strip("| ")), line.split()):
            if len(names) == size and not any(_PLAIN.fullmatch(each) for each in names):
                return [each.strip(' "') for each in names]
    return None


def _table(content: bytes, name: str, reading: ReadOptions) -> Log:
    table = read_cells(content, reading, name=name)
    cells = [
        digits_of(pa.array([_plain(cell, table.decimal) for cell in column], pa.string()))
        for column in zip(*table.rows, strict=True)
    ]
    given = ~np.isnan([column[1] for column in cells])
    # A column of words says nothing about the descent.
    places = np.flatnonzero(2 * given.sum(axis=1) >= max(given.any(axis=0).sum(), 1))
    rows = given[places].any(axis=0)
    titles = [table.header[place] if table.header else "" for place in places]
    return Log(name, titles, [cells[place][:, rows] for place in places])


def _plain(cell: str, decimal: str) -> str | None:
    if (decimal == "." or "." not in cell) and _PLAIN.fullmatch(text := cell.replace(decimal, ".")):
        return text
    if cell == "#NUM!":
        return "nan"
    value = read_number(cell, decimal)
    return None if math.isnan(value) else repr(value)


def kept_log(history: Any) -> Log:
    """Take losses, rows of numbers or dicts, one a step; or columns by name, as a DataFrame has."""
    try:
        if hasattr(history, "keys"):
            columns = [each for key in history for each in _kept(str(key), list(history[key]))]
        else:
            columns = list(_kept("", list(history)))
        if len({len(values) for _, values in columns}) != 1:
            raise ValueError("it is empty or ragged")
    except (TypeError, ValueError, LookupError, OverflowError, RuntimeError) as error:
        raise InputError(
            f"history must hold the same numbers for each step, such as (a, b, loss): {error}."
        ) from None
    cells = [digits_of(pa.array(values).cast(pa.string())) for _, values in columns]
    return Log("The history", [title for title, _ in columns], cells)


def _kept(title: str, entries: list[Any]) -> Iterator[tuple[str, Floats]]:
    first = entries[0]
    if len(entries) > 1 and first is entries[-1] and isinstance(first, np.ndarray | list | dict):
        raise ValueError("every entry is the same object, so append a copy of it")
    if isinstance(first, Mapping):
        for key in first:
            yield from _kept(str(key), [entry[key] for entry in entries])
    elif isinstance(first, tuple | list):
        for part in zip(*entries, strict=True):
            yield from _kept(title, list(part))
    else:
        # A tensor that tracks its gradient gives its numbers up only this way.
        plain = [entry.tolist() for entry in entries] if hasattr(first, "detach") else entries
        for column in np.array(plain, float).reshape(len(entries), -1).T:
            yield title, column
