"""Rows that sum up the others, and so are not data."""

import re
from collections.abc import Sequence

import numpy as np

from gdtui.core.data import Floats
from gdtui.messages import count
from gdtui.tables.table import Column

_LABEL = re.compile(
    r"\W*(?:(?:grand |sub-?|sous-)?tota(?:ls?|le|al|ux)|sum|summe|somme|suma|mean|average|avg"
    r"|(?:zwischen|gesamt)summe|(?:ins)?gesamt|mittelwert|durchschnitt|moyenne|итого|всего"
    r"|[合総小]?計|総合計|[合总]计|平均値?|합계|총계|평균)(?:\W*|\s*\(.*\)\W*)",
    re.I,
)


def is_total_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def find_totals(
    columns: Sequence[Column], labels: dict[int, Column], lines: Sequence[int]
) -> tuple[list[int], list[str]]:
    """The rows to pass over and the notes on them. `labels` has the column of each row's label.

    Total is a company too, so a label among other words counts only if the numbers bear it out.
    """
    numbers = [column.values for column in columns if column.kind == "number"]
    totals, kept = [], []
    group = 0
    for row in sorted(labels):
        spans = [slice(group, row)]
        # Only the last rows can sum up the whole table, which keeps this one pass over it.
        whole = np.delete(np.arange(row), totals) if totals and row >= len(lines) - 5 else None
        borne_out = any(
            _sums_up(values[row], values[span])
            for values in numbers
            for span in (spans if whole is None else [*spans, whole])
        )
        if labels[row].kind != "text" or borne_out:
            totals.append(row)
        else:
            kept.append(row)
        group = row + 1
    notes = []
    if totals:
        notes.append(f"Passed over {count(len(totals), 'total')}, from line {lines[totals[0]]:,}.")
    if kept:
        notes.append(
            f"Kept line {lines[kept[0]]:,} as data: it is labelled like a total, "
            "but does not sum up the rows above."
        )
    elif not totals and len(lines) > 3 and len(numbers) > 1 and all(map(_ends_in_sum, numbers)):
        notes.append(f"Kept line {lines[-1]:,} as data, though it is the sum of the rows above.")
    return totals, notes


def _ends_in_sum(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool(values[-1] and np.isclose(values[-1], values[:-1].sum(), rtol=1e-9, atol=0))


def _sums_up(value: float, above: Floats) -> bool:
    above = above[np.isfinite(above)]
    if not len(above) or not value:
        return False
    with np.errstate(all="ignore"):
        # A total is often printed to fewer digits than it has.
        return bool(np.isclose(value, [above.sum(), above.mean()], rtol=2e-3, atol=0).any())
