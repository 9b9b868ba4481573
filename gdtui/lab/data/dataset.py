"""The rows of the chosen columns that can be fitted, as numbers."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np

from gdtui.core.data import MAX_PARAMETERS, Data, Flags, Floats, Indices
from gdtui.formula import Evaluator, Undefined, readable
from gdtui.lab.data.design import Design, Variable
from gdtui.lab.data.features import Cells, Feature, products
from gdtui.lab.data.held_out import chosen_rows, restated
from gdtui.records import frozen
from gdtui.tables.table import Column, Table
from gdtui.tables.values.cells import date_text
from gdtui.tables.values.dates import compact_days
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.words import count, listed

Origins = Mapping[str, float | str]
"""By column name: the day that counts as 0 for a date, and the baseline value of a category."""


class NoRowsError(InputError):
    """A table that is being typed may well have none yet."""


@frozen
class Dataset:
    data: Data
    features: tuple[Feature, ...]
    rows: Indices | None  # the table's rows that are used, in order; None if all are
    dropped: int  # rows lost to a missing, infinite or unreadable cell
    notes: tuple[str, ...]
    test: Data | None = None  # the rows held out
    test_rows: Indices | None = None  # their places, if they are the table's own


def origins_of(table: Table, design: Design, skipped: Collection[int] = ()) -> Origins:
    """Take each date's earliest day, and each category's value in the first whole row."""
    columns = [table.columns[place] for place in design.columns]
    origins: dict[str, float | str] = {}
    for column in columns:
        if column.kind == "date" and np.isfinite(column.values).any():
            origins[column.name] = float(np.nanmin(column.values))
    if categories := [column for column in columns if column.kind == "text"]:
        whole = np.logical_and.reduce([np.isfinite(column.values) for column in columns])
        whole[list(skipped)] = False
        if whole.any():
            first = whole.argmax()
            origins |= {each.name: each.levels[int(each.values[first])] for each in categories}
    return origins


def from_origin(column: Column, values: Floats, origins: Origins) -> Floats:
    return values - _first_day(column, origins) if column.kind == "date" else values


def extract(
    table: Table,
    design: Design,
    origins: Origins,
    left_out: Collection[int] = (),
    deleted: Collection[int] = (),
    degree: int = 1,
    test: Table | float | None = None,
) -> Dataset:
    """`test` is a table to score on, or the share of this one to hold out."""
    columns = {table.columns[place].name: table.columns[place] for place in design.columns}
    rows, dropped, notes = _usable_rows(table, list(columns.values()), {*left_out, *deleted})
    test_rows = None
    if isinstance(test, float):
        usable = np.arange(len(table)) if rows is None else rows
        if (held := chosen_rows(usable, list(columns.values()), test)).any():
            rows, test_rows = usable[~held], usable[held]
    present = {}
    for name, column in columns.items():
        if column.kind == "text":
            # A row that is left out keeps its value's term, so that no parameter changes its name.
            values = column.values if rows is None else column.values[rows]
            seen = np.append(values, column.values[list(left_out)])
            present[name] = np.flatnonzero(np.bincount(seen[np.isfinite(seen)].astype(np.intp)))
        if name not in design.y.categories:
            notes += _notes_on(column, origins, design.intercept)
    features: list[Feature] = []
    for variable in design.x:
        # Only a category that stands alone can take the intercept's place.
        whole = not design.intercept and not variable.amount and len(variable.categories) == 1
        terms = [
            _terms(columns[name], present[name].tolist(), None if whole else origins.get(name))
            for name in variable.categories
        ]
        features += _features(variable, terms, MAX_PARAMETERS - len(features))
    if degree > 1 and len(features) > 1:
        features = products(features, degree)
    data, held_out = _data(table, rows, design, features, origins), None
    if data.classes:
        zero, one = data.classes
        notes.append(f"In {data.y_name}, {one} counts as 1, and {zero} as 0.")
    if test_rows is not None:
        held_out = _data(table, test_rows, design, features, origins)
        notes.append(f"Held out {count(len(held_out), 'row')}, picked at random, to test on.")
    if isinstance(test, Table):
        other = restated(test, list(columns.values()), present)
        try:
            usable_rows, _, more = _usable_rows(other, other.columns, ())
            held_out = _data(other, usable_rows, design, features, origins)
        except InputError as error:
            raise InputError(f"In the test rows: {error.problem}") from None
        notes += [f"In the test rows: {note}" for note in more]
    return Dataset(data, tuple(features), rows, dropped, tuple(notes), held_out, test_rows)


def _data(
    table: Table, rows: Indices | None, design: Design, features: list[Feature], origins: Origins
) -> Data:
    variables = (*design.x, design.y, *filter(None, [design.sigma]))
    used = {name for variable in variables for name in variable.uses}
    columns = {column.name: column for column in table.columns if column.name in used}
    cells = {
        name: from_origin(column, column.values if rows is None else column.values[rows], origins)
        for name, column in columns.items()
    }
    for variable in variables:
        worked_out = None if not variable.amount or variable.amount.name else variable.amount
        if worked_out and (failure := Evaluator(worked_out, (), cells).undefined(())):
            raise undefined_error(failure, table, rows)
    if design.y.categories:
        classes = _classes(column := columns[design.y.text])
        y = (cells[column.name] == column.levels.index(classes[1])).astype(float)
    else:
        classes, y = (), np.asarray(_amount(design.y, cells))
    sigma = _amount(design.sigma, cells)
    if design.sigma and sigma is not None:
        _check_sigma(design.sigma, sigma, table, rows)
    x = tuple(feature.column(cells, len(y)) for feature in features)
    return Data(x, y, tuple(each.name for each in features), design.y.text, sigma, classes)


def _classes(column: Column) -> tuple[str, ...]:
    """The later word in the alphabet counts as 1, as in R and scikit-learn: yes, true, pass."""
    words = column.levels
    if len(words) != 2:  # An edit has brought in another, which may since have gone again.
        filled = column.values[np.isfinite(column.values)]
        words = tuple(column.levels[int(level)] for level in np.unique(filled))
    if len(words) != 2:
        raise InputError(f"{column.name} must hold two classes, but has {listed(words)}.")
    return tuple(sorted(words, key=lambda word: (word.casefold(), word)))


def undefined_error(failure: Undefined, table: Table, rows: Indices | None) -> InputError:
    row = failure.row if rows is None else int(rows[failure.row])
    columns = [column for column in table.columns if column.name in failure.part.uses]
    values = listed(f"{column.name} is {number(column.values[row])}" for column in columns)
    return InputError(
        f"{readable(failure.part):.60} is {'too large' if failure.too_large else 'not defined'} "
        f"{_where(table, row)}{f', where {values}' if values else ''}. "
        "Change the formula, or leave such rows out."
    )


def _where(table: Table, row: int) -> str:
    return f"on line {table.lines[row]:,}" if row < len(table.lines) else f"in row {row + 1:,}"


def _amount(variable: Variable | None, cells: Cells) -> Floats | None:
    return None if variable is None else Feature(variable.text, variable.amount).of(cells)


def _check_sigma(variable: Variable, sigma: Floats, table: Table, rows: Indices | None) -> None:
    if (faulty := (sigma < 1e-100) | (sigma > 1e100)).any():
        place = int(faulty.argmax())
        where = _where(table, place if rows is None else int(rows[place]))
        raise InputError(
            f"Each σ must be above 0, from 1e-100 to 1e100, but {variable.text} is "
            f"{number(sigma[place])} {where}."
        )


def _terms(column: Column, present: list[int], baseline: object) -> list[tuple[str, int]]:
    """Label each of a category's values but the baseline."""
    # With only the baseline, the term is constant, and the model says so like for any other.
    levels = [level for level in present if column.levels[level] != baseline] or present
    return [(f"{column.name}={column.levels[level]}", level) for level in levels]


def _features(variable: Variable, terms: list[list[tuple[str, int]]], room: int) -> list[Feature]:
    if not terms:
        return [Feature(variable.text, variable.amount)]
    if np.prod([float(len(each)) for each in terms]) > room:
        raise InputError(
            f"{variable.text} holds so many different texts that a term for each is past "
            f"the limit of {MAX_PARAMETERS} parameters. Choose another x."
        )
    amount = [readable(variable.amount)] if variable.amount else []
    return [
        Feature(
            "·".join([*amount, *(label for label, _ in chosen)]),
            variable.amount,
            tuple(zip(variable.categories, (level for _, level in chosen), strict=True)),
        )
        for chosen in product(*terms)
    ]


def _first_day(column: Column, origins: Origins) -> float:
    origin = origins.get(column.name)
    return origin if isinstance(origin, float) else float(np.nanmin(column.values))


def _notes_on(column: Column, origins: Origins, intercept: bool) -> list[str]:
    if column.kind == "date":
        return [f"{column.name} is in days since {date_text(_first_day(column, origins))}."]
    if column.kind == "text":
        against = f"against {origins.get(column.name)}" if intercept else "for each of its values"
        return [f"{column.name} is text, so it became 0/1 terms {against}."]
    if compact_days(column.values) is not None:
        return [
            f"Read {column.name} as plain numbers, though {np.nanmin(column.values):.0f} and the "
            "rest could be dates. If they are, put date in the column's name."
        ]
    return []


def _usable_rows(
    table: Table, columns: Sequence[Column], skipped: Collection[int]
) -> tuple[Indices | None, int, list[str]]:
    with np.errstate(all="ignore"):
        # A sum is the quickest way to see that millions of rows are all there.
        columns = [column for column in columns if not np.isfinite(column.values.sum())]
    if len(table) and not columns and not len(skipped):
        return None, 0, []
    wanted = np.ones(len(table), bool)
    wanted[list(skipped)] = False
    lost: Flags = np.zeros(len(table), bool)
    blamed = []
    for column in columns:
        faulty = wanted > np.isfinite(column.values)
        if faulty.any():
            lost |= faulty
            blamed.append(f"{column.name} ({np.count_nonzero(faulty):,})")
    dropped = int(np.count_nonzero(lost))
    cause = f"a missing, infinite or unreadable cell in {listed(blamed)}"
    if dropped == np.count_nonzero(wanted):
        raise NoRowsError(
            f"No rows are left: each has {cause}." if dropped else "There are no rows to fit."
        )
    if not dropped:
        return np.flatnonzero(wanted) if len(skipped) else None, 0, []
    where = _where(table, int(lost.argmax()))
    note = f"Dropped {count(dropped, 'row')} with {cause}; the first is {where}."
    return np.flatnonzero(wanted > lost), dropped, [note]
