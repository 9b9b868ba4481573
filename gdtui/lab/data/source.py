"""Where a lab's table came from."""

from collections.abc import Sequence
from dataclasses import field, replace
from pathlib import Path

import numpy as np

from gdtui.core.data import Data
from gdtui.lab.data.examples import EXAMPLES, Example
from gdtui.lab.data.sampling import sample
from gdtui.records import frozen
from gdtui.tables.formats.source import opened
from gdtui.tables.read import read_table
from gdtui.tables.table import Column, ReadOptions, Table
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import plain


@frozen
class Source:
    """A table, and the file that it came from, if there is one.

    A table read from its file has a `stamp`. One that came out of a lab has a `checksum` instead,
    and may lack some of the file's columns.
    """

    name: str
    table: Table
    origin: Path | None = None
    stamp: tuple[int, int] | None = None  # the file's size and time when it was read
    reading: ReadOptions = field(default_factory=ReadOptions)
    example: Example | None = None
    checksum: str = ""
    partial: bool = False  # whether a lab left some of the columns out
    test: "Source | None" = None  # other rows to score the fit on, named as they were asked for
    lineage: object = field(default_factory=object)  # equal for sources that hold the same rows


def open_source(
    origin: str | Path | bytes,
    reading: ReadOptions,
    wanted: Sequence[str] = (),
    progress: Progress = quiet,
    name: str = "piped data",
) -> Source:
    """Read an example by its name, a file by its path, or data already in hand."""
    if isinstance(origin, bytes):
        name = plain(name)
        table = read_table(origin, reading, name=name, wanted=wanted, progress=progress)
        return Source(name, table, reading=reading)
    example = EXAMPLES.get(origin) if isinstance(origin, str) else None
    if example and example.spec.function:
        return replace(empty_source(example.name), example=example)
    path = example.path if example else Path(origin)
    if stamp_of(path) and path.is_fifo():  # A pipe cannot be read again, so it is no origin.
        with opened(path, plain(str(path)), progress) as pipe:
            return open_source(pipe.read(), reading, wanted, progress, path.name)
    stamp = stamp_of(path)
    table = read_table(path, reading, name=plain(str(path)), wanted=wanted, progress=progress)
    name = example.name if example else plain(path.name)
    return Source(name, table, path.absolute(), stamp, reading, example)


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def is_on_disk(source: Source) -> bool:
    """Say whether reading the source's file again would give the same table."""
    return bool(source.origin and source.stamp and stamp_of(source.origin) == source.stamp)


def source_of(name: str, data: Data) -> Source:
    y = Column(data.y_name, data.y, "text" if data.classes else "number", data.classes)
    return Source(name, Table((*map(Column, data.x_names, map(np.asarray, data.x)), y)))


def empty_source(name: str = "new table") -> Source:
    return source_of(name, Data((np.empty(0),), np.empty(0), ("x",), "y"))


def resampled(source: Source, seed: int) -> Source:
    example = source.example
    if not example or not example.recipe:
        generated = ", ".join(name for name, each in EXAMPLES.items() if each.recipe)
        raise InputError(f"Only generated data can be drawn again: {generated}.")
    fresh = source_of(source.name, sample(replace(example.recipe, seed=seed)))
    note = f"A fresh sample: gdtui sample {example.name} --seed {seed} prints it."
    return replace(fresh, table=replace(fresh.table, notes=(note,)), example=example)
