"""A table of named columns, and the options for reading one."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from gdtui.core.data import Floats
from gdtui.records import frozen, frozen_value
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet

Kind = Literal["number", "date", "text"]
SAMPLE_ROWS = 1000


@frozen_value
class ReadOptions:
    """What settles a file that leaves something open. None means: read it from the file."""

    sheet: str | None = None
    header: int | None = None  # the header's line, from 1; 0 for a file with none
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    date_order: str | None = None  # "dmy" or "mdy"
    missing: str | None = None  # a code for a missing value, or "none" to keep every code
    format_1: bool | None = None  # cells mean what they did when a lab of that format was saved


@frozen
class Column:
    """One value a row, NaN where the cell is missing or unreadable.

    A date is days since 1970-01-01, and a text is its position in `levels`.
    """

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    named: bool = True  # False where the file gave no name and `name` is made up
    doubt: InputError | None = None  # an ambiguity, raised only if the column is used
    clock: bool = False  # numbers read from times such as 10:30
    notation: str = ""  # how the file writes its cells, so that a typed one is read alike
    position: int = 0  # among the file's own columns, from 1; 0 where there is no file
    notes: tuple[str, ...] = ()  # on how its cells were read, shown only if the column is used
    hidden: bool = False  # a workbook does not show it
    words: tuple[str, ...] = ()  # the cells of the sample that are neither values nor gaps

    @property
    def head(self) -> "Column":
        """As much of the column as is at hand without a wait, which is its first rows at least."""
        return self

    @property
    def sample(self) -> Floats:
        return self.head.values[:SAMPLE_ROWS]

    @property
    def length(self) -> int:
        return len(self.values)

    def fetch(self, progress: Progress) -> None:
        """Reads the column now, if it has not been read, so that the wait can be shown."""


class LazyColumn(Column):
    """A column that is worked out when something first asks about its cells."""

    @classmethod
    def like(cls, head: Column, length: int, read: Callable[[Progress], Column]) -> "LazyColumn":
        """Until `read` is called, `head` gives the name, the kind and the sample."""
        column = cls.__new__(cls)
        vars(column).update(vars(head), _head=head, _length=length, _read=read)
        return column

    def __getattribute__(self, name: str) -> Any:
        if name in ("values", "levels", "doubt", "notation", "notes"):
            self.fetch(quiet)
        return super().__getattribute__(name)

    @property
    def head(self) -> Column:
        if not vars(self).get("_read"):
            return self
        first: Column = vars(self)["_head"]
        return first.head

    @property
    def length(self) -> int:
        return vars(self).get("_length") or len(self.values)

    def fetch(self, progress: Progress) -> None:
        if read := vars(self).get("_read"):
            vars(self).update(vars(read(progress)), _read=None)


@frozen
class Table:
    """Columns of one length, with distinct names."""

    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    lines: Sequence[int] = ()  # each row's line in the file; rows past its end have none

    def __len__(self) -> int:
        return self.columns[0].length
