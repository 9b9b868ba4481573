"""Whether a column holds the error bars of another."""

import re
from collections.abc import Sequence

import numpy as np

from gdtui.core.data import Floats
from gdtui.tables.table import Column

_UNIT = re.compile(r"\s*[(\[].*")
_SPREAD = (
    r"(?:std?\.? ?)?err(?:or)?s?|s\.?d\.?|std?[ ._]?dev|std|d?sig(?:ma)?|unc(?:ertainty)?|±|\+/?-"
    r"|margin.of.error|(?<![a-z])sem?(?![a-z])"
)
_ERROR_NAMES = (
    re.compile(rf"(?P<of>.*?)[ _.-]*(?:{_SPREAD})"),
    re.compile(rf"(?:{_SPREAD}|e(?=_)|d(?=[^d]$)|δ)[ _.-]*(?P<of>.+)"),
)
_SIGNS = ("±", "+/-", "+-")
_FEWEST_ROWS = 4


def is_error_bar(columns: Sequence[Column], place: int) -> bool:
    if any(column.named for column in columns):
        return _is_named_as_error(columns, place)
    if len(columns) == 4 and _is_fine_error(*columns[:2]) and _is_fine_error(*columns[2:]):
        return place in (1, 3)  # The columns run x dx y dy.
    return place > 1 and _is_curve_with_errors(columns)


def _is_fine_error(values: Column, errors: Column) -> bool:
    """Whether a column is tiny beside the one before it, and mostly given to two digits."""
    sizes = errors.sample
    if len(sizes) < _FEWEST_ROWS or not values.kind == errors.kind == "number":
        return False
    rough = np.mean([float(f"{size:.2g}") == size for size in sizes]) > 0.5
    small = (sizes > 0).all() and np.median(sizes) < np.median(abs(values.sample)) / 20
    return bool(rough and small and (sizes != sizes.round()).any())


def _is_curve_with_errors(columns: Sequence[Column]) -> bool:
    """Whether columns without names run x y dy, or x y dx dy, as plotting programs take them."""
    if len(columns) > 4 or any(column.kind == "text" for column in columns):
        return False
    samples = np.array([column.sample for column in columns])
    x, y, *errors = samples[:, np.isfinite(samples).all(axis=0)]
    if len(x) < _FEWEST_ROWS or abs(np.sign(np.diff(x)).mean()) < 0.8:
        return False
    dy, steps = errors[-1], np.diff(y)
    # Whole numbers in order beside a counter were set, as was a y that mostly stands still.
    is_ordered = (np.diff(x) == 1).all() and not (y % 1).any() and (steps >= 0).all()
    could_be_classes = not (dy % 1).any() and (dy.min() < 1 or len(set(dy.tolist())) < 4)
    if is_ordered or np.median(abs(steps)) == 0 or could_be_classes:
        return False
    # A second x would jump about from row to row, by far more than the last column.
    follows_x = np.median(abs(np.diff(steps))) < max(y.std(), 3 * np.median(dy))
    first_fits = _could_be_errors(errors[0], x) or _could_be_errors(errors[0], y)
    return bool(follows_x) and first_fits and _could_be_errors(dy, y)


def _could_be_errors(errors: Floats, values: Floats) -> bool:
    return bool((errors >= 0).all() and 0 < np.median(errors) < np.ptp(values) / 4)


def _is_named_as_error(columns: Sequence[Column], place: int) -> bool:
    """Whether a column is named as the error of another, with an x and a y besides."""
    name = _bare_name(columns[place])
    subjects = [match["of"] for pattern in _ERROR_NAMES if (match := pattern.fullmatch(name))]
    if not subjects or (columns[place].sample < 0).any():
        return False
    others = [i for i, column in enumerate(columns) if column.kind != "text" and i != place]
    if len(others) < 2:
        return False
    if "" in subjects:
        # A bare SD or error belongs to the column before it.
        return others[name not in _SIGNS] < place
    if "sig" in name and place > 1 and _is_named_as_error(columns, place - 1):
        return True
    subject = "|".join(map(re.escape, subjects))
    # E_utm beside N_utm is an easting, so e_ must stand before the other's whole name.
    ending = "" if name.startswith("e_") else rf"|.*[ _.](?:{subject})$"
    about = re.compile(rf"(?:mean|avg)?[ _.]?(?:{subject})(?![^\W_]){ending}")
    return any(columns[i].named and about.match(_bare_name(columns[i])) for i in others)


def _bare_name(column: Column) -> str:
    name = _UNIT.sub("", column.name.strip("<>"))
    return re.sub(r"^d(?=[A-Z])", "δ", name).casefold()
