"""Faster readers for the blocks of a large file.

Each takes only the plain numbers on which it agrees with the rule for a cell. Other cells stay
text, and a block that it cannot vouch for is left to be split line by line.
"""

import csv
import io
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from gdtui.core.data import Floats
from gdtui.tables.layout import Layout
from gdtui.tables.rows import Batch, Shortcut, Sieve
from gdtui.tables.splitting import SPACES, Row, lines_of, split_line

# The sizes at which pandas earns back the time that it takes to import: early against reading
# cell by cell, late against numpy, which reads nothing but rows of plain numbers.
PANDAS_UNTIDY_BYTES = 1_000_000
PANDAS_BYTES = 40_000_000

_WORKERS = min(os.cpu_count() or 1, 4)
_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "?"]


@dataclass(frozen=True)
class Parsed:
    """A block with one row a line."""

    length: int
    columns: Sequence[Floats | Sequence[str]]
    suspects: Sequence[Row] = ()  # rows that may not be data, with lines counted from 0

    def sifted(self, sieve: Sieve, first: int) -> Batch:
        lines = range(first, first + self.length)
        gone = [
            row.line for row in self.suspects if not sieve.data(Row(lines[row.line], row.cells))
        ]
        if not gone:
            return Batch(lines, self.columns)
        kept = np.delete(np.arange(self.length), gone)
        return Batch(
            (kept + first).tolist(),
            [
                column[kept]
                if isinstance(column, np.ndarray)
                else [column[i] for i in kept.tolist()]
                for column in self.columns
            ],
        )


def parse_ahead(
    blocks: Iterable[str], size: int, layout: Layout, separator: str, shortcut: Shortcut | None
) -> Iterator[tuple[str, Parsed | None]]:
    """Each block, with its columns where a faster reader can give them."""

    def parse(block: str) -> Parsed | None:
        if not shortcut or block.isspace():
            return None
        parsed = _with_numpy(block, separator, shortcut) if size < PANDAS_BYTES else None
        if not parsed and size >= PANDAS_UNTIDY_BYTES:
            with suppress(ValueError, OverflowError, csv.Error):
                return _with_pandas(block, layout, separator, shortcut)
        return parsed

    if size < PANDAS_BYTES:
        yield from ((block, parse(block)) for block in blocks)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    # pandas lets go of the interpreter while it parses, so threads do share the work.
    with ThreadPoolExecutor(_WORKERS) as pool:
        waiting: deque[tuple[str, Future[Parsed | None]]] = deque()
        for block in blocks:
            waiting.append((block, pool.submit(parse, block)))
            if len(waiting) > _WORKERS:
                oldest, result = waiting.popleft()
                yield oldest, result.result()
        yield from ((block, result.result()) for block, result in waiting)


def _with_numpy(block: str, separator: str, shortcut: Shortcut) -> Parsed | None:
    if not all(shortcut.numeric) or (not shortcut.settled and shortcut.decimal in block):
        return None
    if shortcut.decimal == ",":
        if "." in block or separator == ",":
            return None
        block = block.replace(",", ".")
    lines = block.removesuffix("\n").split("\n")
    try:
        delimiter = None if separator == SPACES else separator
        numbers = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    if numbers.shape != (len(lines), len(shortcut.numeric)):
        return None
    return Parsed(len(lines), list(numbers.T))


def _with_pandas(block: str, layout: Layout, separator: str, shortcut: Shortcut) -> Parsed | None:
    import pandas as pd

    spaced = separator == SPACES
    if "\0" in block or not separator.isascii() or (spaced and "\u3000" in block):
        return None
    mark = "." if separator == "," else shortcut.decimal
    texts = [place for place, is_numeric in enumerate(shortcut.numeric) if not is_numeric]
    gaps: dict[Any, list[str]] = {i: _GAPS for i in range(layout.width) if shortcut.numeric[i]}
    gaps[layout.width] = [""]
    frame = pd.read_csv(
        io.BytesIO(block.encode()),
        sep=r"\s+" if spaced else separator,
        header=None,
        decimal=mark,
        dtype=dict.fromkeys(texts, object),
        na_values=gaps,
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )
    surplus = frame.shape[1] - layout.width
    trailing = surplus == 1 and layout.filled == layout.width and frame.iloc[:, -1].isna().all()
    if surplus and not trailing:
        return None
    # Integers bear no mark. Other numbers are safe once the mark is known and pandas was told it.
    safe = "iuf" if (shortcut.settled and mark == shortcut.decimal) or mark not in block else "iu"
    if '"' in block and len(frame) != block.count("\n") + (not block.endswith("\n")):
        return None
    columns: list[Floats | Sequence[str]] = []
    for _, series in islice(frame.items(), layout.width):
        if series.dtype.kind in safe or (series.dtype.kind == "f" and series.isna().all()):
            columns.append(series.to_numpy(np.float64))
        elif pd.api.types.infer_dtype(series) in ("string", "empty"):
            columns.append(series.to_numpy(object, na_value="").tolist())
        else:
            return None
    suspects = _suspects(block, columns, layout.valued[0], separator, surplus)
    if spaced and any(0 < len(row.cells) < layout.width for row in suspects):
        return None
    return Parsed(len(frame), columns, suspects)


def _suspects(
    block: str, columns: Sequence[Floats | Sequence[str]], valued: int, separator: str, surplus: int
) -> list[Row]:
    """The rows that might be blank, short or comments: all but those that plainly hold data."""
    first, anchor, last = columns[0], columns[valued], columns[-1]
    if isinstance(anchor, np.ndarray):
        doubtful = np.isnan(anchor)
    else:
        doubtful = ~np.strings.isdigit(np.array(anchor, "U1"))
    if not isinstance(first, np.ndarray) and any(sign in block for sign in "#/%"):
        doubtful |= np.isin(np.array(first, "U1"), list("#/%"))
    open_ended = np.isnan(last) if isinstance(last, np.ndarray) else np.array(last, object) == ""
    countable = separator != SPACES and '"' not in block
    full = len(last) * (len(columns) - 1 + surplus)
    if open_ended.any() and not (countable and block.count(separator) == full):
        doubtful |= open_ended
    if not doubtful.any():
        return []
    lines = lines_of(block)
    return [Row(i, split_line(lines[i], separator)) for i in np.flatnonzero(doubtful).tolist()]
