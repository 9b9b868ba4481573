"""Results at full precision: JSON, and CSV that a spreadsheet opens safely."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO, TypeVar

import numpy as np

from gdtui.lab.data.edits import cell_text
from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import class_names
from gdtui.lab.results.comparison import entries, selected_entry
from gdtui.lab.results.held_out import held_out_scores
from gdtui.lab.results.result import result_of
from gdtui.lab.results.working import worked_rows
from gdtui.lab.storage.files import check_not_the_data, replacing
from gdtui.records import frozen_value
from gdtui.report.statistics import FURTHER_SCORES
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet

Rows = Iterator[Iterable[object]]
T = TypeVar("T")
_BLOCK = 4096
_ROWS_READ_A_BLOCK = 10**7


def as_json(result: Any) -> str:
    """Write a dataclass, or a list of them. What is undefined or overflows is null."""
    plain = list(map(asdict, result)) if isinstance(result, list) else asdict(result)
    return json.dumps(_finite(plain), ensure_ascii=False, indent=2)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def inert(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def log_rows(lab: Lab, progress: Progress) -> Rows:
    run, model, last = lab.run, lab.model, lab.step
    scaled = model.names if run.settings.scale != "raw" else ()
    rated = model.names if run.rates.since or run.rates.schedule else ()
    extras = [*(f"scaled_{name}" for name in scaled), *(f"rate_{name}" for name in rated)]
    tested = lab.study.dataset.test is not None
    yield [
        "step",
        *model.names,
        *_scores(lab, "mse", "loss"),
        *extras,
        *(["test_loss"] if tested else []),
    ]
    block = 1 + min(_BLOCK, _ROWS_READ_A_BLOCK // (run.objective.rows_read or 1))
    for first in range(0, last + 1, block):
        progress("Writing the log", first / (last + 1))
        path = run.path[first : min(first + block, last + 1)]
        values, working = run.scaling.unscale(path), run.scaling.working(path)
        mse, loss = model.least_squares.mse + model.excess(working), run.objective.value(working)
        if not first:
            start = run.start
            values[0], mse[0], loss[0] = start.values, start.mse, run.objective.score(start)
        table = np.column_stack([values, *_scores(lab, mse, loss), path[:, : len(scaled)]])
        for step, row in enumerate(table.tolist(), first):
            row += run.rates.at(step) if rated else ()
            if tested:
                row.append(held_out_scores(lab.study, lab.loss, run.point(step)).loss)
            yield [step, *row]


def comparison_rows(lab: Lab, progress: Progress) -> Rows:
    compared = entries(lab)
    further = [
        name for name in FURTHER_SCORES if compared and getattr(compared[0], name) is not None
    ]
    yield ["line", *lab.model.names, *_scores(lab, "mse", "loss", "excess_mse"), *further]
    for entry in compared:
        point = entry.point
        yield [
            entry.label,
            *point.values.tolist(),
            *_scores(lab, point.mse, entry.score, point.excess),
            *(getattr(entry, name) for name in further),
        ]


def _scores(lab: Lab, mse: T, loss: T, *more: T) -> tuple[T, ...]:
    """A bare function or a classifier has only its loss, and a blind lab gives only the MSE."""
    if not lab.study.has_rows or lab.loss.classifies:
        return (loss,)
    return (mse,) if lab.blind else (mse, loss, *more)


def working_rows(lab: Lab, progress: Progress) -> Rows:
    if not lab.study.has_rows:
        raise InputError("A bare function has no rows to work out.")
    study, entry = lab.study, selected_entry(lab)
    columns = [study.sheet.table.columns[place] for place in study.columns]
    classifies, splits = (
        bool(class_names(lab)),
        study.fitted and study.dataset.test_rows is not None,
    )
    titles = (
        ("logit", "probability", "loss") if classifies else ("predicted", "error", "squared_error")
    )
    yield [*(inert(column.name) for column in columns), *titles, *(["held_out"] if splits else [])]
    for first in range(0, study.listed_rows, _BLOCK):
        progress("Writing the table", first / study.listed_rows)
        rows = study.rows_at(np.arange(first, min(first + _BLOCK, study.listed_rows)))
        worked = worked_rows(study, entry.point if entry else None, rows)
        cells = [
            _blanked(column.values[rows].tolist())
            if column.kind == "number"
            else [inert(cell_text(column, row)) for row in rows]
            for column in columns
        ]
        with np.errstate(over="ignore"):
            figures = [worked.predicted, worked.error, worked.error**2]
        if classifies:
            figures[1:] = worked.probability, worked.losses(lab.loss)
        if splits:
            figures.append(np.asarray(worked.held_out, int))
        yield from zip(*cells, *(_blanked(each.tolist()) for each in figures), strict=True)


def _blanked(values: list[float]) -> list[Any]:
    return [None if math.isnan(value) else value for value in values]


@frozen_value
class Export:
    about: str
    file_name: str
    rows: Callable[[Lab, Progress], Rows] | None  # None for the JSON

    def write(self, lab: Lab, file: TextIO, progress: Progress = quiet) -> None:
        if self.rows:
            csv.writer(file, lineterminator="\n").writerows(self.rows(lab, progress))
        else:
            file.write(as_json(result_of(lab)) + "\n")

    def save(self, lab: Lab, path: Path, progress: Progress = quiet) -> None:
        check_not_the_data(path, lab.study.source)
        # Excel takes a file without the mark for a legacy encoding, and garbles the names.
        columns = [lab.study.sheet.table.columns[place] for place in lab.study.columns]
        foreign = not all(text.isascii() for each in columns for text in (each.name, *each.levels))
        marked = self.rows is working_rows and foreign
        with replacing(path, encoding="utf-8-sig" if marked else "utf-8") as file:
            self.write(lab, file, progress)


EXPORTS = {
    "log": Export("The log: every step so far, as CSV", "log.csv", log_rows),
    "comparison": Export("The comparison, as CSV", "comparison.csv", comparison_rows),
    "working": Export(
        "The working table of the selected line, as CSV", "working.csv", working_rows
    ),
    "result": Export("The whole result, as JSON", "result.json", None),
}
