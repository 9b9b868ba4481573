"""Format 1's parameters, restated for today's models.

Format 1 gave no parameter to a redundant term, nor to a category's first value even without an
intercept, and it took its origins from the edited rows. Its guesses keep their scores.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdtui.core.data import Data
from gdtui.core.least_squares.terms import parameter_names
from gdtui.core.models.linear import LinearModel
from gdtui.lab.data.dataset import origins_of
from gdtui.lab.data.study import Study
from gdtui.lab.results.predictions import x_columns
from gdtui.lab.storage.fields import Entry
from gdtui.tables.values.cells import date_text
from gdtui.text.progress import Progress

_STILL = 1e-300  # a rate at which a parameter stays at 0, so that the run replays as it was


def with_every_term(document: Entry, study: Study, progress: Progress) -> tuple[Entry, Study]:
    """Return the document in format 2, and the study with the origins that it had."""
    sheet = study.sheet
    origins = origins_of(sheet.table, study.design, sheet.left_out | sheet.deleted)
    if origins != study.origins:
        study = Study.of(study.source, study.spec, study.edits, origins, progress=progress)
    old = _OldModel(study, progress) if study.fitted else None
    changed: Entry = {"guesses": [_guess(entry, old) for entry in _objects(document, "guesses")]}
    if old:
        changed["runs"] = [old.run(entry) for entry in _objects(document, "runs")]
        changed["predictions"] = list(map(old.prediction, _objects(document, "predictions", list)))
    # What is malformed is left for loading to name.
    whole = {key: new for key, new in changed.items() if len(new) == _length(document.get(key))}
    return document | whole, study


class _OldModel:
    def __init__(self, study: Study, progress: Progress) -> None:
        self.study, self.model = study, study.problem.model
        data = self.model.data
        baselines = {f"{column}={value}" for column, value in study.origins.items()}
        self.features = [
            (feature, x)
            for feature, x in zip(study.dataset.features, map(np.asarray, data.x), strict=True)
            if not feature.levels or x.all() or (x.any() and feature.name not in baselines)
        ]
        names, x = tuple(each.name for each, _ in self.features), [x for _, x in self.features]
        self.terms: list[str] = []
        self.powers: list[int] = []
        if x:
            old = LinearModel(
                Data(tuple(x), data.y, names, data.y_name),
                study.degree,
                study.spec.intercept,
                progress,
            )
            kept = np.flatnonzero(old.solution.kept)
            self.terms = [old.terms[j] for j in kept]
            self.powers = [old.basis.terms[j].power for j in kept]
        elif study.spec.intercept:
            self.terms, self.powers = ["1"], [0]

    def widened(self, values: Any, fill: float) -> Any:
        """Give each term that had no parameter that value."""
        if self.terms == list(self.model.terms):
            return values
        if isinstance(values, dict):
            values = [values.get(name) for name in parameter_names(self.powers)]
        if not isinstance(values, list) or len(values) != len(self.terms):
            return values
        by_term = dict(zip(self.terms, values, strict=True))
        return [by_term.get(term, fill) for term in self.model.terms]

    def run(self, entry: Entry) -> Entry:
        changed = dict(entry)
        for key in ("options", "settings"):
            if isinstance(entry.get(key), dict):
                changed[key] = self._with_all_values(entry[key])
        if (changes := _objects(entry, "rate_changes")) == entry.get("rate_changes"):
            changed["rate_changes"] = list(map(self._with_all_values, changes))
        return changed

    def prediction(self, values: list[Any]) -> list[Any]:
        """Turn a number for each term into a cell for each column."""
        numeric = all(type(value) in (int, float) for value in values)
        if len(values) != len(self.features) or not numeric:
            return values
        columns = {column.name: column for column in x_columns(self.study)}
        cells: dict[str, Any] = {}
        for (feature, _), value in zip(self.features, values, strict=True):
            name, level = feature.levels[0] if feature.levels else (feature.name, None)
            origin = self.study.origins.get(name)
            if level is None:
                is_date = isinstance(origin, float) and abs(value) < 1e7
                cells[name] = date_text(origin + value) if is_date else value
            elif value == 0:
                cells.setdefault(name, origin)
            elif value == 1:
                cells[name] = columns[name].levels[level]
            else:
                return values
        return list(cells.values())

    def _with_all_values(self, entry: Entry) -> Entry:
        fills = {"start": 0.0, "rate": _STILL}
        widened = {key: self.widened(entry[key], fills[key]) for key in fills.keys() & entry.keys()}
        return entry | widened


def _guess(entry: Entry, old: _OldModel | None) -> Entry:
    guess = {key: entry[key] for key in ("number", "values") if key in entry}
    powers = entry.get("powers")
    if old and (not powers or powers == old.powers):
        return guess | {"values": old.widened(entry.get("values"), 0.0)}
    return guess | {"shape": " ".join(map(str, powers)) if isinstance(powers, list) else powers}


def _objects(entry: Entry, key: str, kind: type = dict) -> Sequence[Any]:
    items = entry.get(key)
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []


def _length(items: Any) -> int | None:
    return len(items) if isinstance(items, list) else None
