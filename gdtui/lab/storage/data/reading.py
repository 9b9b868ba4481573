"""A saved lab's table and edits, from the lab itself or from the file that it names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from gdtui.lab.data.edits import Edit, EditKind
from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.source import Source, open_source, stamp_of
from gdtui.lab.options import values
from gdtui.lab.options.specs import READ_SETTINGS, read_all
from gdtui.lab.storage import state
from gdtui.lab.storage.data.anchors import check_none_needs_a_row, relocated
from gdtui.lab.storage.data.cells import read_table_entries
from gdtui.lab.storage.data.columns import data_file_error, place_of
from gdtui.lab.storage.fields import Entry, field, items, whole
from gdtui.lab.storage.files import checksum_of
from gdtui.tables.table import ReadOptions, Table
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress
from gdtui.text.words import plain

DATA_KEYS = ("data", "fitted", "edits", "undone")


def read_data(
    document: Entry,
    lab_path: Path,
    data_file: str | None,
    wanted: Sequence[str],
    progress: Progress,
) -> tuple[Source, tuple[Edit, ...], tuple[Edit, ...]]:
    """Return the source, the edits, and the undone edits."""
    entry = field(document, "data", dict)
    named = field(entry, "example", str, "")
    example = EXAMPLES[values.one_of(EXAMPLES)(named)] if named else None
    name = plain(field(entry, "name", str, example.name if example else lab_path.stem))
    asked = field(entry, "reading", dict, {})
    format_1 = field(asked, "format_1", bool, False) or None
    reading = ReadOptions(**read_all(READ_SETTINGS, asked), format_1=format_1)
    changed = False
    if "columns" in entry:
        source = Source(name, read_table_entries(entry), reading=reading, example=example)
        source = _with_its_file(source, entry, lab_path, data_file)
    elif example:
        source = open_source(example.name, reading)
    else:
        path = _path(entry, lab_path, data_file)
        source, changed = _from_file(entry, path, bool(data_file), reading, wanted, progress)
        source = replace(source, name=name)
    table = source.table
    done = items(document, "edits", dict)
    edits = [_edit(each, table) for each in (*done, *items(document, "undone", dict))]
    if anchors := field(entry, "anchors", dict, {}):
        places = tuple(place_of(table, each) for each in items(anchors, "columns", str))
        if not places:
            raise InputError('"anchors" names no columns.')
        edits = relocated(edits, anchors, table, places)
    elif changed:
        check_none_needs_a_row(edits)
    return source, tuple(edits[: len(done)]), tuple(edits[len(done) :])


def _path(entry: Entry, lab_path: Path, data_file: str | None) -> Path:
    return Path(data_file) if data_file else lab_path.parent / field(entry, "path", str)


def _with_its_file(source: Source, entry: Entry, lab_path: Path, data_file: str | None) -> Source:
    """Note where the other columns are, without reading them."""
    source = replace(source, partial=field(entry, "partial", bool, False))
    if "path" not in entry:
        return source
    path, checksum = _path(entry, lab_path, data_file), field(entry, "sha256", str)
    if not data_file and not stamp_of(path):
        path = state.remembered_place(checksum) or path
    return replace(source, origin=path.absolute(), checksum=checksum)


def _from_file(
    entry: Entry,
    path: Path,
    may_differ: bool,
    reading: ReadOptions,
    wanted: Sequence[str],
    progress: Progress,
) -> tuple[Source, bool]:
    """Return the file's data, and whether it has changed since the lab was saved."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is missing.")
        changed = "sha256" in entry and checksum_of(path) != entry["sha256"]
        if changed and not may_differ:
            raise InputError(f"{path} has changed since the lab was saved.")
        source = open_source(path, reading, wanted, progress)
    except OSError as error:
        raise data_file_error(f"The lab's data: cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise data_file_error(f"The lab's data: {error.problem}") from None
    if entry.get("piped") is True and not may_differ:
        # The file is a copy that belongs to this lab, so the next save takes the rows along.
        source = replace(source, origin=None, stamp=None)
    if changed:
        notes = (*source.table.notes, f"{plain(path.name)} is not the data that was saved.")
        source = replace(source, table=replace(source.table, notes=notes))
    return source, changed


def _edit(entry: Entry, table: Table) -> Edit:
    kind: Any = values.one_of(get_args(EditKind))(field(entry, "kind", str))
    name = entry.get("column")
    if isinstance(name, str):
        column = place_of(table, name)
    else:
        column = whole(entry, "column", len(table.columns) - 1)
    return Edit(kind, whole(entry, "row"), column, field(entry, "text", str, ""))
