"""Why a column would make a poor default for x or y.

A column's first rows give the evidence. The rest is read only to confirm what those suggest.
"""

import re
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from gdtui.core.data import Floats
from gdtui.tables.error_bars import is_error_bar
from gdtui.tables.table import Column
from gdtui.tables.values.cells import is_value

COUNTER = "only numbers the rows"
CONSTANT = "is the same in every row"
COPY = "repeats another column"
_DERIVED = "is the sum or difference of two other columns"
_RESCALED = "repeats another column in other units"
_ERROR_BAR = "looks like an error bar"
_HIDDEN = "is hidden in the sheet"
EMPTY = "is empty"
_CODES = "holds codes, not amounts"
_SPARSE = "has gaps that would cost most rows"
_NAMELESS = "stands past the last name"
_SETTINGS = "holds only a few cells beside the table"

_ID_NAME = (
    r"(?i:(?:.*[ _.-]|user|subj(?:ect)?|pat(?:ient)?|student|cust(?:omer)?|emp(?:loyee)?)?id)"
    r"|.*[a-z]I[dD]"
)
# These may name amounts too, so they are counters only where they run 1, 2, 3.
_UNIT_OF_STUDY = re.compile(r"case|fold|trial|run|sample|student|observation|item|entry", re.I)
_COUNTER_NAME = re.compile(
    rf"{_ID_NAME}|(?i:index|idx|no\.?|nr\.?|#|№|row(?:[ _]?(?:names?|number|num|id))?|obs|record"
    r"|unnamed: \d+|番号|連番|序号|번호)"
)
_CODE_NAME = re.compile(
    rf"{_ID_NAME}|(?i:(?:.*[ _.-])?(?:(?:zip|post|bar)?code|zip|plz|fips|isbn|sku|(?:tele)?phone)"
    r"|(?:sample|serial|record|case|patient|order|invoice|account)[ _.]?(?:number|no\.?|nr)"
    r"|\w+[ _]no|(?:.*[ _.-])?q[ac](?:.?flags?)?"
    r"|subject|participant|respondent|.*(?:コード|番号))"
)
_TIME_NAME = re.compile(r"(?i:t|.*time.*|elapsed.*|seconds|zeit|時間|時刻)(?:\W.*)?")
_CODE = re.compile(r"[^\W\d].*\d.*")
_AMOUNT = re.compile(r"(?:[<>≤≥~≈]=? ?[-+]?[\d.,]*\d|[-+]?\d*[.,]\d+|[-+]?\d+(?![\w/:-]))\D*")
_MOST_SETTINGS = 30
_FEWEST_COMPARED = 5  # rows
_MOST_COMPARED = 12  # columns, of which every three are compared


def derived_columns(columns: Sequence[Column], places: Sequence[int]) -> dict[int, str]:
    """Find which of those places only rescale an earlier one, or add up or subtract two."""
    if not 1 < len(places) <= _MOST_COMPARED:
        return {}
    samples = np.array([columns[place].sample for place in places])
    samples = samples[:, np.isfinite(samples).all(axis=0)]
    if samples.shape[1] < _FEWEST_COMPARED:
        return {}
    derived = {
        places[second]: _RESCALED
        for first, second in combinations(range(len(places)), 2)
        if _is_rescaled(samples[first], samples[second])
    }
    # With fewer rows than columns, some are bound to give the others.
    if samples.shape[1] <= len(places):
        return derived
    for first, second, third in combinations(range(len(places)), 3):
        one, other, result = samples[[first, second, third]]
        for made in (one + other, one - other, other - one):
            if (abs(made - result) <= 1e-15 * (abs(one) + abs(other))).all():
                derived[places[third]] = _DERIVED
    return derived


def _is_rescaled(one: Floats, other: Floats) -> bool:
    """Whether two columns differ as metres and centimetres do."""
    with np.errstate(all="ignore"):
        power = np.round(np.log10(abs(other).max() / abs(one).max()))
        return bool(power and (abs(one * 10**power - other) <= 1e-12 * abs(other)).all())


def sparse_columns(columns: Sequence[Column], places: Sequence[int], y: int) -> dict[int, str]:
    """Find the places with the most gaps, without which the others keep half of y's rows."""

    def costly(cells: Callable[[Column], Floats]) -> list[int]:
        rows = ~np.isnan(cells(columns[y]))
        filled = {place: ~np.isnan(cells(columns[place])) & rows for place in places}
        half, left_out = rows.sum() / 2, []
        for place in sorted(places, key=lambda place: -np.count_nonzero(filled[place])):
            if (rows & filled[place]).sum() < half:
                left_out.append(place)
            else:
                rows &= filled[place]
        return left_out if len(left_out) < len(places) else []

    sparse = costly(lambda column: column.sample) and costly(lambda column: column.values)
    return dict.fromkeys(sparse, _SPARSE)


def unfit_columns(columns: Sequence[Column], kept: Sequence[int]) -> dict[int, str]:
    """Each unfit column's place, with words that finish "It ...". Places in `kept` are exempt."""
    past_names = max((place + 1 for place, each in enumerate(columns) if each.named), default=0)
    headed = past_names > 0
    timed = [column for column in columns if _is_time(column)]
    reasons = {}
    seen = {columns[place].sample.tobytes(): columns[place] for place in kept}
    for place, column in enumerate(columns):
        if column.kind == "text" and np.isnan(column.sample).all() and not column.levels:
            reasons[place] = EMPTY
        if column.kind == "text" or place in kept:
            continue
        twin = seen.setdefault(column.sample.tobytes(), column)
        if column.hidden:
            reasons[place] = _HIDDEN
            if twin is column:
                del seen[column.sample.tobytes()]
        elif _is_settings(columns, place):
            reasons[place] = _SETTINGS
        elif _is_constant(column.sample) and _is_constant(column.values):
            reasons[place] = CONSTANT
        elif column.kind == "date" or column.clock:
            continue
        elif _is_counter(columns, place, headed) or _counts_beside_time(column, timed):
            reasons[place] = COUNTER
            if twin is column:
                del seen[column.sample.tobytes()]
        elif _holds_codes(column) or _is_flag(column, columns[place - 1]):
            reasons[place] = _CODES
        elif _is_copy(column, twin):
            reasons[place] = COPY
        elif is_error_bar(columns, place):
            reasons[place] = _ERROR_BAR
        elif 1 < past_names <= min(place, len(columns) - 2) and _has_a_pair(columns, reasons):
            reasons[place] = _NAMELESS
    return reasons


def _has_a_pair(columns: Sequence[Column], unfit: dict[int, str]) -> bool:
    named = (each for place, each in enumerate(columns) if each.named and place not in unfit)
    return sum(each.kind != "text" for each in named) > 1


def spoilt_amount(column: Column) -> str | None:
    """A cell such as <0.1, from a column that was meant to hold amounts but counts as text."""
    if column.kind != "text" or not column.words or _holds_codes(column):
        return None
    amounts = [word for word in column.words if _AMOUNT.fullmatch(word)]
    if 2 * len(amounts) > len(column.words):
        return amounts[0]
    cells = _filled(column.sample).astype(int).tolist()
    if 4 * len(column.words) > 3 * len(cells):
        return None
    numbers = sum(is_value(column.levels[level]) for level in cells)
    return column.words[0] if 4 * numbers >= len(cells) else None


def _filled(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _is_constant(values: Floats) -> bool:
    filled = _filled(values)
    return len(filled) > 1 and bool(filled.min() == filled.max())


def _is_copy(column: Column, twin: Column) -> bool:
    alike = twin is not column and twin.kind == column.kind and len(column.sample) > 1
    return alike and np.array_equal(column.values, twin.values, equal_nan=True)


def _is_time(column: Column) -> bool:
    if column.kind == "date" or column.clock:
        return not _is_constant(column.sample)
    if column.kind == "text" or not _TIME_NAME.fullmatch(column.name):
        return False
    values = _filled(column.sample)
    return bool((values[1:] > values[:-1]).all())


def counts_up(values: Floats) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())


def _counts_beside_time(column: Column, timed: Sequence[Column]) -> bool:
    return bool(timed) and column not in timed and counts_up(_filled(column.sample))


def _is_counter(columns: Sequence[Column], place: int, headed: bool) -> bool:
    column = columns[place]
    values = _filled(column.sample)
    if not headed:
        # Where nothing has a name, having none says nothing: only 1, 2, 3 … is a counter.
        return place == 0 and len(columns) > 2 and counts_up(values)
    if column.named and not _COUNTER_NAME.fullmatch(column.name):
        return bool(_UNIT_OF_STUDY.fullmatch(column.name)) and counts_up(values)
    return _is_whole(values) and len(set(values.tolist())) == len(values)


def _holds_codes(column: Column) -> bool:
    """Whether the name says so, or cells such as R-77 stand among the whole numbers."""
    values = _filled(column.sample)
    if not _is_whole(values):
        return False
    codes = {word for word in column.words if _CODE.fullmatch(word)}
    mixed = len(codes) > 1 and 10 * len(codes) >= len(values)
    return mixed or bool(_CODE_NAME.fullmatch(column.name))


def _is_flag(column: Column, left: Column) -> bool:
    return bool(re.fullmatch(rf"{re.escape(left.name)}[ _.]?(?:flag|quality)", column.name, re.I))


def _is_settings(columns: Sequence[Column], place: int) -> bool:
    """Whether a column is mostly empty, and has no name or only a few cells at its top."""
    column, left = columns[place], columns[max(place - 1, 0)]
    # Past the header's end, figures with captions of their own are no part of a short table.
    outside = columns[0].named and not any(each.named for each in columns[max(place - 1, 0) :])
    if outside and left.kind == "text" and np.isnan(column.sample).any():
        return True
    if not _is_sparse(column.sample):
        return False
    if column.named:
        rows = np.flatnonzero(~np.isnan(column.sample))
        apart = column.position > left.position + 1
        captioned = left.kind == "text" and _is_sparse(left.sample)
        lone = len(rows) == 1 and len(column.sample) > 3 and not column.words
        if not len(rows) or rows[-1] >= _MOST_SETTINGS or not (apart or captioned or lone):
            return False
    return _is_sparse(column.values)


def _is_sparse(values: Floats) -> bool:
    return bool(2 * np.count_nonzero(np.isnan(values)) >= len(values))
