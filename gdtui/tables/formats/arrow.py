"""Lines of separated cells to columns, with pyarrow's CSV reader.

The results are taken from their buffers: pyarrow's own conversions import pandas and
pyarrow.compute, which takes longer than reading a million rows.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow
import pyarrow.csv

from gdtui.core.data import Floats
from gdtui.tables.values.packed import Coded, Packed

Form = Literal["numbers", "packed", "coded"]

_TYPES = {
    "numbers": pyarrow.float64(),
    "packed": pyarrow.binary(),
    "coded": pyarrow.dictionary(pyarrow.int32(), pyarrow.binary()),
}
_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "?", "-", " "]


class Split(NamedTuple):
    rows: int
    columns: dict[int, Floats | Sequence[str]]
    misfits: set[int]  # the lines, from 0, that were left out for having another count of cells


def split(raw: bytes, separator: str, width: int, forms: Mapping[int, Form], decimal: str) -> Split:
    """Reads the columns in `forms`. If a number is not a plain one, all of them come as text."""
    try:
        return _split(raw, separator, width, forms, decimal)
    except pyarrow.ArrowInvalid:
        texts: dict[int, Form] = {
            i: "packed" if form == "numbers" else form for i, form in forms.items()
        }
        return _split(raw, separator, width, texts, decimal)


def _split(
    raw: bytes, separator: str, width: int, forms: Mapping[int, Form], decimal: str
) -> Split:
    misfits: set[int] = set()

    def skip(row: Any) -> str:
        misfits.add(row.number - 1)
        return "skip"

    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(raw),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(raw) + 1, column_names=list(map(str, range(width)))
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, invalid_row_handler=skip
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=list(map(str, forms)),
            column_types={str(place): _TYPES[form] for place, form in forms.items()},
            null_values=_GAPS,
            decimal_point=decimal,
        ),
        # pyarrow's own pool begins by clearing more memory than a block needs.
        memory_pool=pyarrow.system_memory_pool(),
    )
    if not table.num_rows:
        return Split(0, dict.fromkeys(forms, ()), misfits)
    read = {"numbers": _numbers, "packed": _packed, "coded": _coded}
    arrays = (column.chunk(0) for column in table.combine_chunks().columns)
    columns = {place: read[forms[place]](array) for place, array in zip(forms, arrays, strict=True)}
    return Split(table.num_rows, columns, misfits)


def _numbers(array: Any) -> Floats | Sequence[str]:
    valid, data = array.buffers()
    values = np.frombuffer(data, np.float64, len(array))
    if not array.null_count:
        return values
    filled = np.unpackbits(np.frombuffer(valid, np.uint8), count=len(array), bitorder="little")
    return np.where(filled, values, np.nan)


def _packed(array: Any) -> Packed:
    _, offsets, data = array.buffers()
    edges = np.frombuffer(offsets, np.int32, len(array) + 1).astype(np.intp)
    return Packed(np.frombuffer(data or b"", np.uint8), edges[:-1], edges[1:])


def _coded(array: Any) -> Coded:
    codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array))
    return Coded(_packed(array.dictionary), codes.astype(np.intp))
