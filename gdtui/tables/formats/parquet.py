"""A table in a parquet file, of which only the columns in use are read."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import accumulate
from typing import Any, BinaryIO, overload

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gdtui.core.data import Floats
from gdtui.records import frozen_value
from gdtui.tables.formats.source import check_size
from gdtui.tables.formats.stored import duration_text
from gdtui.tables.structure.layout import check_width
from gdtui.tables.structure.rows import Batch, Grid, Shortcut
from gdtui.tables.table import SAMPLE_ROWS
from gdtui.tables.values.cells import Stored, tidy
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact
from gdtui.text.progress import Progress

_BATCH_ROWS = 1 << 17
_UNNAMED_INDEX = "__index_level_"


@frozen_value
class _Counter:
    """A range index from pandas, which the file stores only as its start and its step."""

    name: str
    start: int
    step: int


def parquet_grid(file: BinaryIO, name: str, progress: Progress) -> Grid | None:
    with _intact(name):
        stored = pq.ParquetFile(file)
        sources = _sources(stored.schema_arrow)
        length = stored.metadata.num_rows
        check_width(len(sources))
        groups = map(stored.metadata.row_group, range(stored.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
        check_size(max(unpacked, 8 * len(sources) * length), f"{name}, unpacked,")
        # As a dictionary, a long text that fills a million rows is held once.
        texts = [field.name for field in stored.schema_arrow if _is_text(field.type)]
        stored = pq.ParquetFile(file, metadata=stored.metadata, read_dictionary=texts)

    def batches(shortcut: Shortcut | None, size: int = _BATCH_ROWS) -> Iterator[Batch]:
        numeric = shortcut.numeric if shortcut else [False] * len(sources)
        unread = shortcut.unread if shortcut else frozenset()
        read = [s for i, s in enumerate(sources) if isinstance(s, str) and i not in unread]
        done = 0
        with _intact(name):
            for batch in stored.iter_batches(size, columns=read):
                progress("Reading", done / length)
                rows = range(done, done + len(batch))
                columns: list[Floats | Sequence[str]] = []
                for source, as_numbers in zip(sources, numeric, strict=True):
                    if isinstance(source, _Counter):
                        counts = source.start + source.step * np.arange(rows.start, rows.stop, 1.0)
                        columns.append(_numbers(counts, as_numbers))
                    elif source in read:
                        columns.append(_cells(batch.column(source), as_numbers))
                    else:
                        columns.append(_Unread(stored, source, rows, name))
                yield Batch(range(rows.start + 1, rows.stop + 1), columns)
                done = rows.stop

    names = [source if isinstance(source, str) else source.name for source in sources]
    header = ["" if title.startswith(_UNNAMED_INDEX) else tidy(title) for title in names]
    sample = next(batches(None, min(SAMPLE_ROWS, 30_000 // (len(names) + 1) + 30)), None)
    return sample and Grid(header, sample, batches, list, length)


def _sources(schema: Any) -> list[str | _Counter]:
    """The columns as pandas shows them: its index comes first, though it is stored last."""
    if len(set(schema.names)) < len(schema.names):
        raise InputError("Two columns of the parquet file have one name. Rename one of them.")
    described = json.loads((schema.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
    index: list[str | _Counter] = [
        each
        if isinstance(each, str)
        else _Counter(str(each["name"] or ""), each["start"], each["step"])
        for each in described
        if each in schema.names or isinstance(each, dict)
    ]
    index += [
        name for name in schema.names if name.startswith(_UNNAMED_INDEX) and name not in index
    ]
    data = [name for name in schema.names if name not in index]

    def only_counts(level: str | _Counter) -> bool:
        if isinstance(level, _Counter):
            return not level.name and (level.start, level.step) == (0, 1)
        return level.startswith(_UNNAMED_INDEX) and pa.types.is_integer(schema.field(level).type)

    # Row numbers are not the user's data, but beside a lone column they are the only x.
    if len(index) == 1 and only_counts(index[0]) and len(data) > 1:
        index = []
    return [*index, *data]


@frozen_value
class _Unread(Sequence[str]):
    """Some rows of a column that is not in use, read only if they are looked at."""

    stored: Any
    column: str
    rows: range
    file_name: str

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[str]: ...
    def __getitem__(self, place: int | slice) -> str | Sequence[str]:
        rows = self.rows[place]
        return self._read([rows])[0] if isinstance(rows, int) else self._read(rows)

    def _read(self, rows: Sequence[int]) -> Sequence[str]:
        metadata = self.stored.metadata
        sizes = (metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))
        starts = [0, *accumulate(sizes)]
        first = int(np.searchsorted(starts, min(rows, default=0), "right")) - 1
        with _intact(self.file_name):
            rest = self.stored.read_row_groups(range(first, len(starts) - 1), [self.column])
            taken = rest.column(0).take(np.array(rows, int) - starts[first]).combine_chunks()
            return list(map(str, _cells(taken, as_numbers=False)))


@contextmanager
def _intact(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, OverflowError, LookupError, ValueError) as error:
        raise InputError(f"{name} is a damaged or cut-short parquet file ({error}).") from None


def _is_text(kind: Any) -> bool:
    types = pa.types
    tests = (types.is_string, types.is_large_string, types.is_binary, types.is_large_binary)
    return any(test(kind) for test in tests)


def _numbers(numbers: Floats, as_numbers: bool) -> Floats | Sequence[str]:
    return numbers if as_numbers else [Stored(exact(number)) for number in numbers]


def _cells(array: Any, as_numbers: bool) -> Floats | Sequence[str]:
    types, kind = pa.types, array.type
    if types.is_dictionary(kind):
        used = array.indices.dictionary_encode(null_encoding="encode")
        levels = _cells(array.dictionary.take(used.dictionary), as_numbers=False)
        return [str(levels[level]) for level in used.indices.to_pylist()]
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        return _numbers(
            array.cast("float64", safe=False).to_numpy(zero_copy_only=False), as_numbers
        )
    if types.is_duration(kind):
        counts = array.cast(pa.duration("us"), safe=False).cast("int64").to_pylist()
        return ["" if n is None else duration_text(timedelta(microseconds=n)) for n in counts]
    if types.is_timestamp(kind):
        # Without its zone a moment is in UTC, which cannot step past the calendar's end.
        array = array.cast(pa.timestamp("us"), safe=False)
    if types.is_temporal(kind):
        array = array.cast("string")
    return ["" if cell is None else str(cell) for cell in array.to_pylist()]
