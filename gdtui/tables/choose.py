"""Which columns are x and y."""

import re
import unicodedata
from collections.abc import Sequence

from gdtui.records import frozen_value
from gdtui.tables.table import Column, Table
from gdtui.tables.unfit import (
    CONSTANT,
    COPY,
    COUNTER,
    EMPTY,
    counts_up,
    derived_columns,
    sparse_columns,
    spoilt_amount,
    unfit_columns,
)
from gdtui.tables.values.cells import tidy
from gdtui.text.errors import InputError
from gdtui.text.words import listed

_REMARKS_NAME = re.compile(r"note|comment|remark|memo|flag|bemerkung|unnamed: |備考", re.I)
_OCCASION_NAME = re.compile(
    r"year|quarter|month|week|(?:week)?day|hour|jahr|monat|年|月|row|col|plate|rep(?:licate)?", re.I
)
_MOST_GROUPS = 12
_FEWEST_COUNTED = 12  # A shorter 1, 2, 3 may be a made-up y.


@frozen_value
class ColumnChoice:
    """The places in a table of the columns to fit."""

    x: tuple[int, ...]
    y: int
    notes: tuple[str, ...] = ()
    alternatives: bool = False  # none was named, and more than two columns are usable


def choose_columns(table: Table, x: Sequence[str] = (), y: str | None = None) -> ColumnChoice:
    """The columns asked for, with the defaults for whatever is not."""
    columns = table.columns
    xs = list(dict.fromkeys(find_column(table, name) for name in x))
    chosen_y = None if y is None else find_column(table, y)
    asked = xs if chosen_y is None else [*xs, chosen_y]
    unfit = {} if xs and y is not None else _unfit(table, asked)
    notes = []
    if chosen_y is None:
        chosen_y = _default_y(table, xs, unfit)
    if chosen_y in xs:
        raise InputError(f"{columns[chosen_y].name} cannot be both x and y.")
    if not xs:
        xs = _default_xs(table, chosen_y, unfit)
        unfit |= sparse_columns(columns, xs, chosen_y)
        unfit |= derived_columns(columns, [place for place in xs if place not in unfit])
        xs = [place for place in xs if place not in unfit or len(xs) == 1]
    for place in (*xs, chosen_y):
        _check_usable(columns[place], is_y=place == chosen_y)
    unused = [place for place in range(len(columns)) if place not in xs and place != chosen_y]
    # With x named, only a column that y passed over needs a reason.
    explained = [place for place in unused if place in unfit and (not x or place > chosen_y)]
    for reason in dict.fromkeys(unfit[place] for place in explained):
        names = [columns[place].name for place in explained if unfit[place] == reason]
        which = "which" if len(names) == 1 else "each of which"
        notes.append(f"Left out {listed(names)}, {which} {reason}.")
    if rest := [columns[place].name for place in unused if place not in explained]:
        notes.append(f"Columns not used: {listed(rest)}.")
    alternatives = not asked and len(_usable(table, unfit)) > 2
    return ColumnChoice(tuple(xs), chosen_y, tuple(notes), alternatives)


def _usable(table: Table, unfit: dict[int, str]) -> tuple[int, ...]:
    """The places of the numbers, dates and times that could well be x or y."""
    valued = (place for place, column in enumerate(table.columns) if column.kind != "text")
    return tuple(place for place in valued if place not in unfit)


def _unfit(table: Table, asked: Sequence[int]) -> dict[int, str]:
    columns = table.columns
    meant = [place for place, column in enumerate(columns) if column.name in ("x", "X", "y", "Y")]
    # R calls its row numbers X, so beside other columns that name alone is no reason.
    meant = [place for place in meant if place or len(columns) < 3 or columns[0].name != "X"]
    unfit = unfit_columns(columns, [*asked, *meant])
    # Two columns leave nothing to choose, and a level line or y = x is a fair thing to fit.
    pair = [place for place, reason in unfit.items() if reason in (CONSTANT, COPY)]
    if len(pair) + len(_usable(table, unfit)) <= 2:
        return {place: reason for place, reason in unfit.items() if place not in pair}
    return unfit


def _names(table: Table) -> str:
    return listed((column.name for column in table.columns), most=30)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def find_column(table: Table, asked: str) -> int:
    """Find the place of the column with that name, in any letter case, or at that position."""
    names = [column.name for column in table.columns]
    if asked in names:
        return names.index(asked)
    alike = [place for place, name in enumerate(names) if _folded(name) == _folded(asked)]
    if len(alike) > 1:
        raise InputError(f"{asked} could be {listed(names[i] for i in alike)}. Spell it exactly.")
    positions = [str(column.position or i) for i, column in enumerate(table.columns, 1)]
    if alike or asked.strip() in positions:
        return alike[0] if alike else positions.index(asked.strip())
    if asked.strip().isdecimal() and positions[-1] != str(len(positions)):
        numbered = (f"{name} ({position})" for name, position in zip(names, positions, strict=True))
        raise InputError(
            f"There is no data in column {asked}. The columns are: {listed(numbered, most=30)}."
        )
    raise InputError(f"There is no column {asked}. The columns are: {_names(table)}.")


def _is_amount(column: Column) -> bool:
    return column.kind == "number" and not column.clock


def _default_y(table: Table, xs: Sequence[int], unfit: dict[int, str]) -> int:
    columns = table.columns
    free = [place for place in range(len(columns)) if place not in xs]
    # A column named y is meant even if it is not numeric: better to say so than to fit another.
    for spelling in ("y", "Y"):
        if named := [place for place in free if columns[place].name == spelling]:
            return named[0]
    amounts = [place for place in free if _is_amount(columns[place])]
    fit = [place for place in amounts if place not in unfit]
    fit = [place for place in fit if not _is_occasion(columns[place])] or fit
    counters = [place for place in amounts if unfit.get(place) == COUNTER]
    # A lone column of numbers has nothing else to predict.
    is_lone = len(amounts) - len(counters) + bool(xs) == 1 and all(
        column.kind != "date" for column in columns
    )
    if is_lone and len(columns) - 1 in free and is_two_words(columns[-1]):
        return len(columns) - 1
    if not (found := fit or counters):
        raise InputError(
            f"No column of numbers is left for y.{_why(table, unfit)} "
            f"The columns are: {_names(table)}.",
            fix="Name one with -y.",
        )
    later = [place for place in free if place > found[-1] and _may_be_meant(columns[place])]
    for place in later:
        _check_not_spoilt(columns[place])
    # One empty column at the end may be y, left unfilled. Several are a form's spare fields.
    if [place for place in later if unfit.get(place) == EMPTY] == [len(columns) - 1]:
        _check_usable(columns[-1], is_y=True)
    return found[-1]


def _is_occasion(column: Column) -> bool:
    """Whether a column says when or where something was measured, and so is x but hardly y."""
    is_count = len(column.sample) >= _FEWEST_COUNTED and counts_up(column.sample)
    return is_count or bool(_OCCASION_NAME.fullmatch(column.name))


def _may_be_meant(column: Column) -> bool:
    return column.named and not column.hidden and not _REMARKS_NAME.search(column.name)


def _check_not_spoilt(column: Column) -> None:
    """Refuses to pass over a later column that was likely meant as y."""
    if cell := spoilt_amount(column):
        raise InputError(
            f"{column.name} would be y, but too many of its cells are not plain numbers, "
            f"such as {cell:.40}. Mend those, or choose another column.",
            fix="Name it with -y.",
        )


def _default_xs(table: Table, y: int, unfit: dict[int, str]) -> list[int]:
    columns = table.columns
    usable = [place for place in _usable(table, unfit) if place != y]
    amounts = [place for place in usable if _is_amount(columns[place])]
    dates = [place for place in usable if columns[place].kind == "date"]
    clocks = [place for place in usable if columns[place].clock]
    groups = [place for place, each in enumerate(columns) if place != y and _is_grouping(each)]
    counters = [place for place, reason in unfit.items() if reason == COUNTER and place != y]
    if found := amounts or [*dates, *clocks][:1] or groups or counters[:1]:
        return found
    raise InputError(
        f"Only {columns[y].name} holds numbers to fit, and a fit needs an x as well as a y."
        f"{_why(table, unfit)} The columns are: {_names(table)}.",
        fix="Add a column, or choose any of these with -x.",
    )


def _is_grouping(column: Column) -> bool:
    """Whether a column of words sorts the rows into a few groups, as a treatment does."""
    if column.kind != "text" or not _may_be_meant(column) or not column.words:
        return False
    if re.match(r"\W?\d|\w+-\d+$", column.words[0]):
        return False  # These may be numbers or dates in a form that is not known.
    groups = len(set(column.words))
    is_filled = len(column.words) > 0.9 * len(column.sample)
    return is_filled and 1 < groups <= min(len(column.words) / 3, _MOST_GROUPS)


def _why(table: Table, unfit: dict[int, str]) -> str:
    reasons = [f" {table.columns[place].name} {reason}." for place, reason in unfit.items()]
    reasons += [
        f" {column.name} has cells such as {column.words[0]:.30}, which count as text."
        for column in table.columns
        if column.kind == "text" and column.words and re.search(r"\d", column.words[0])
    ][:1]
    return "".join(reasons[:3])


def is_two_words(column: Column) -> bool:
    """Whether it can be a y of two classes."""
    return column.kind == "text" and len(column.levels) == 2 and not spoilt_amount(column)


def _check_usable(column: Column, is_y: bool) -> None:
    if column.kind == "text" and not column.levels:
        raise InputError(
            f"The column {column.name} is empty. Choose another or, if it holds formulas, "
            "have a spreadsheet program calculate and save them.",
            fix=f"Name another with {'-y' if is_y else '-x'}.",
        )
    if column.kind == "text" and is_y and not is_two_words(column):
        example = spoilt_amount(column) or column.levels[0]
        raise InputError(
            f"{column.name} holds text, such as {example:.40}, and y must hold numbers. "
            f"Two words would do, as classes, but it has {len(column.levels):,}.",
            fix="Choose another column with -y.",
        )
    if column.doubt:
        raise column.doubt
