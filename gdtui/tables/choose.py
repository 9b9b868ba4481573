"""Which columns are x and y, and the rows of them that can be fitted."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import MAX_PARAMETERS, Data, Floats, Indices
from gdtui.messages import InputError, count, listed
from gdtui.tables.cells import date_text, tidy
from gdtui.tables.notations import compact_days
from gdtui.tables.table import Column, Table

_COUNTER_NAME = re.compile(
    r"(?i:id|index|idx|no\.?|nr\.?|#|№|row(?:[ _]?(?:names?|number|num|id))?|obs|unnamed: \d+"
    r"|番号|連番|序号|번호|.*[ _.-]id)|.*[a-z]I[dD]"
)


@dataclass(frozen=True)
class Choice:
    """Positions of columns in a table."""

    x: tuple[int, ...]
    y: int
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    data: Data
    rows: Indices | None  # the table's rows that are used, in order; None if all are
    dropped: int  # rows lost to a missing, infinite or unreadable cell
    notes: tuple[str, ...]


def choose_columns(table: Table, x: Sequence[str] = (), y: str | None = None) -> Choice:
    """The columns asked for, with the defaults for whatever is not."""
    columns = table.columns
    xs = list(dict.fromkeys(_find(table, name) for name in x))
    asked_y = None if y is None else _find(table, y)
    free = [place for place in range(len(columns)) if place not in xs and place != asked_y]
    headed = any(column.named for column in columns)
    numeric = [place for place in free if _is_measured(columns[place], headed)]
    counters = [] if xs and y is not None else [p for p in numeric if _is_counter(table, p, headed)]
    measured = [place for place in numeric if place not in counters]
    chosen_y = _default_y(table, free, measured or numeric) if asked_y is None else asked_y
    if chosen_y in xs:
        raise InputError(f"{columns[chosen_y].name} cannot be both x and y.")
    if not xs:
        dates = [place for place in free if columns[place].kind == "date"]
        clocks = [place for place in free if columns[place].clock]
        groups = (measured, dates[:1], clocks[:1], counters[:1])
        others = [[p for p in group if p != chosen_y] for group in groups]
        xs = next(filter(None, others), [])
    if not xs:
        raise InputError(
            f"Only {columns[chosen_y].name} holds numbers, and a fit needs an x as well as a y. "
            f"Add a column, or choose a text column with -x. The columns are: {_names(table)}."
        )
    for place in (*xs, chosen_y):
        _check_usable(columns[place], is_y=place == chosen_y)
    unused = sorted(set(free) - {*xs, chosen_y})
    counters = [place for place in unused if place in counters and not x]
    notes = [f"Left out {columns[place].name}, which only numbers the rows." for place in counters]
    if rest := [columns[place].name for place in unused if place not in counters]:
        notes.append(f"Columns not used: {listed(rest)}.")
    return Choice(tuple(xs), chosen_y, tuple(notes))


def extract(table: Table, choice: Choice, left_out: Collection[int] = ()) -> Dataset:
    xs, y = [table.columns[place] for place in choice.x], table.columns[choice.y]
    rows, dropped, notes = _usable_rows(table, [*xs, y], left_out)
    terms: list[tuple[str, Floats]] = []
    for column in xs:
        if column.kind == "text":
            terms += _indicators(column, rows, MAX_PARAMETERS - len(terms), notes)
        else:
            terms.append((column.name, _numbers(column, rows, notes)))
    names, values = zip(*terms, strict=True)
    data = Data(values, _numbers(y, rows, notes), names, y.name)
    return Dataset(data, rows, dropped, tuple(notes))


def _names(table: Table) -> str:
    return listed((column.name for column in table.columns), most=30)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def _find(table: Table, asked: str) -> int:
    names = [column.name for column in table.columns]
    if asked in names:
        return names.index(asked)
    alike = [place for place, name in enumerate(names) if _folded(name) == _folded(asked)]
    if len(alike) > 1:
        raise InputError(f"{asked} could be {listed(names[i] for i in alike)}. Spell it exactly.")
    positions = [place for place in range(len(names)) if str(place + 1) == asked.strip()]
    if found := alike or positions:
        return found[0]
    raise InputError(f"There is no column {asked}. The columns are: {_names(table)}.")


def _default_y(table: Table, free: Sequence[int], numeric: Sequence[int]) -> int:
    # A column named y is meant even if it is not numeric: better to say so than to fit another.
    named = {table.columns[place].name: place for place in free}
    for spelling in ("y", "Y"):
        if spelling in named:
            return named[spelling]
    if not numeric:
        raise InputError(f"No column of numbers is left for y. The columns are: {_names(table)}.")
    return numeric[-1]


def _is_measured(column: Column, headed: bool) -> bool:
    """Numeric, and more than a few workings beside a table, under no name."""
    if column.kind != "number" or column.clock:
        return False
    if column.named or not headed:
        return True
    return bool(2 * np.count_nonzero(np.isnan(column.values)) < len(column.values))


def _is_counter(table: Table, place: int, headed: bool) -> bool:
    column = table.columns[place]
    if column.named and not _COUNTER_NAME.fullmatch(column.name):
        return False
    if not headed and (place > 0 or len(table.columns) < 3):
        return False
    values = column.values[np.isfinite(column.values)]
    if not headed:
        # Where nothing has a name, having none says nothing: only 1, 2, 3 … is a counter.
        return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    if (values != np.floor(values)).any():
        return False
    return bool((values[1:] > values[:-1]).all()) or len(np.unique(values)) == len(values)


def _check_usable(column: Column, is_y: bool) -> None:
    if column.doubt:
        raise column.doubt
    if column.kind == "text" and not column.levels:
        raise InputError(
            f"The column {column.name} is empty. Choose another or, if it holds formulas, "
            "have a spreadsheet program calculate and save them."
        )
    if column.kind == "text" and is_y:
        raise InputError(
            f"{column.name} holds text, such as {column.levels[0]:.40}, and y must hold numbers. "
            "Choose another column with -y."
        )


def _usable_rows(
    table: Table, columns: Sequence[Column], left_out: Collection[int]
) -> tuple[Indices | None, int, list[str]]:
    with np.errstate(all="ignore"):
        # A sum is the quickest way to see that millions of rows are all there.
        columns = [column for column in columns if not np.isfinite(column.values.sum())]
    if len(table) and not columns and not len(left_out):
        return None, 0, []
    wanted = np.ones(len(table), bool)
    wanted[list(left_out)] = False
    lost: NDArray[np.bool_] = np.zeros(len(table), bool)
    blamed = []
    for column in columns:
        faulty = wanted > np.isfinite(column.values)
        if faulty.any():
            lost |= faulty
            blamed.append(f"{column.name} ({np.count_nonzero(faulty):,})")
    dropped = int(np.count_nonzero(lost))
    cause = f"a missing, infinite or unreadable cell in {listed(blamed)}"
    if dropped == len(table) - np.count_nonzero(~wanted):
        raise InputError(
            f"No rows are left: each has {cause}." if dropped else "There are no rows to fit."
        )
    if not dropped:
        return np.flatnonzero(wanted) if len(left_out) else None, 0, []
    first = int(lost.argmax())
    where = f"on line {table.lines[first]:,}" if first < len(table.lines) else f"row {first + 1:,}"
    note = f"Dropped {count(dropped, 'row')} with {cause}; the first is {where}."
    return np.flatnonzero(wanted > lost), dropped, [note]


def _numbers(column: Column, rows: Indices | None, notes: list[str]) -> Floats:
    values = column.values if rows is None else column.values[rows]
    if column.kind != "date":
        if compact_days(column.values) is not None:
            notes.append(
                f"Read {column.name} as plain numbers, though {values[0]:.0f} and the rest could "
                "be dates. If they are, put date in the column's name."
            )
        return values
    # Taken over all rows, so that leaving one out does not move the origin under the guesses.
    origin = float(np.nanmin(column.values))
    notes.append(f"{column.name} is in days since {date_text(origin)}.")
    return values - origin


def _indicators(
    column: Column, rows: Indices | None, room: int, notes: list[str]
) -> list[tuple[str, Floats]]:
    values = column.values if rows is None else column.values[rows]
    base = int(values[0])
    present = np.flatnonzero(np.bincount(values.astype(np.intp)))
    if len(present) - 1 > room:
        raise InputError(
            f"{column.name} holds so many different texts that a term for each is past "
            f"the limit of {MAX_PARAMETERS} parameters. Choose another x."
        )
    if len(present) == 1:
        # A constant term, which the model names and leaves out like any other.
        return [(f"{column.name}={column.levels[base]}", np.ones(len(values)))]
    notes.append(f"{column.name} is text, so it became 0/1 terms against {column.levels[base]}.")
    return [
        (f"{column.name}={column.levels[level]}", (values == level).astype(np.float64))
        for level in present
        if level != base
    ]
