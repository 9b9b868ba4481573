"""The optimum's training and test loss, against the degree or against λ."""

import math
from dataclasses import replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.descent.settings import Settings, rounded
from gdtui.core.least_squares.terms import MAX_DEGREE
from gdtui.core.objective import Objective
from gdtui.core.problem import Problem
from gdtui.lab.data.study import Study
from gdtui.lab.lab import Lab
from gdtui.lab.results.held_out import held_out_scores
from gdtui.records import frozen
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet

Axis = Literal["degree", "l2", "l1"]

_USUAL_DEGREES = 10
_DECADES = (-6, 2)  # of λ, around the one that weighs as much as the rows do


@frozen
class Sweep:
    """Each loss is a mean, without the penalty. It is NaN where there is no optimum."""

    over: Axis
    values: Floats  # rising
    training: Floats
    test: Floats | None  # None with no rows held out
    present: float | None  # the value in use, which is among them; None for a λ of 0


_sweeps: WeakKeyDictionary[Study, dict[tuple[Axis, Settings], Sweep]] = WeakKeyDictionary()


def usual_axis(lab: Lab) -> Axis:
    settings = lab.run.settings
    if settings.l1:
        return "l1"
    return "l2" if settings.l2 or lab.study.design.writing else "degree"


def known_sweep(lab: Lab, over: Axis) -> Sweep | None:
    """Give it only if that takes no work."""
    return _sweeps.get(lab.study, {}).get((over, _deciding(lab)))


def sweep(lab: Lab, over: Axis, progress: Progress = quiet) -> Sweep:
    """Fit again at each value. The error says why, where that does not apply."""
    study, settings = lab.study, _deciding(lab)
    if known := known_sweep(lab, over):
        return known
    if not study.has_rows:
        raise InputError("A bare function has no rows to overfit.")
    if over == "degree" and study.design.writing:
        raise InputError("A formula has no degree to vary. Vary its penalty instead.")
    present = study.degree if over == "degree" else getattr(settings, over)
    values = _degrees(study) if over == "degree" else _prices(lab, over)
    losses = []
    for place, value in enumerate(values):

        def told(task: str = "", share: float = 0, done: int = place) -> None:
            progress("Fitting each choice", done / len(values))

        told()
        try:
            losses.append(_losses(*_fitted(study, settings, over, value, told)))
        except InputError:  # This degree is past a limit, and so is each above it.
            if not losses:
                raise
            break
    training, test = np.array(losses).T
    has_test = study.dataset.test is not None
    made = Sweep(
        over, np.array(values[: len(losses)]), training, test if has_test else None, present or None
    )
    _sweeps.setdefault(study, {})[over, settings] = made
    return made


def _deciding(lab: Lab) -> Settings:
    """Keep only the settings that decide an optimum."""
    settings = lab.run.settings
    kept = {name: getattr(settings, name) for name in ("loss", "delta", "l2", "l1")}
    units = settings.penalty_scale or lab.options.scale or "raw"
    return Settings((), (), penalty_scale=units, **kept)


def _degrees(study: Study) -> list[float]:
    most = max(min(_USUAL_DEGREES, len(study.dataset.data) - 1), study.degree + 1)
    return list(range(1, min(most, MAX_DEGREE) + 1))


def _prices(lab: Lab, over: Axis) -> list[float]:
    """Go by half decades, far enough to take in the λ in use."""
    model, settings = lab.model, _deciding(lab)
    sizes = lab.study.problem.scaling(settings.penalty_scale or "raw").gram.diagonal()
    size = float(np.median(sizes[~model.intercepts])) if not model.intercepts.all() else 1
    weight = size if over == "l2" else math.sqrt(size * max(model.variance, 0))
    middle = round(math.log10(lab.objective.multiple * weight or 1))
    low, high = (float(middle + each) for each in _DECADES)
    if present := getattr(settings, over):
        low, high = min(low, math.log10(present) // 1 - 1), max(high, math.log10(present) // 1 + 2)
    low, high = max(low, -300), min(high, 300)
    steps = np.logspace(low, high, min(int(2 * (high - low)) + 1, 41))
    return sorted({*rounded(steps, 1), *([present] if present else [])})


def _fitted(
    study: Study, settings: Settings, over: Axis, value: float, progress: Progress
) -> tuple[Study, Objective]:
    if over == "degree":
        spec = replace(study.spec, degree=int(value))
        study = Study.of(study.source, spec, study.edits, study.origins, progress=progress)
    else:
        settings = replace(settings, l2=value) if over == "l2" else replace(settings, l1=value)
    # A problem of its own, so that these do not push out the objectives that the runs share.
    return study, Problem(study.problem.model).objective_of(settings, progress)


def _losses(study: Study, objective: Objective) -> tuple[float, float]:
    if not objective.has_optimum:
        return math.nan, math.nan
    scores = held_out_scores(study, objective.loss, objective.optimum)
    training, test = objective.misfit(objective.optimum), scores.loss
    if objective.loss.summed:  # Sums over different numbers of rows cannot be compared.
        training, test = training / len(study.dataset.data), scores.mse
    return training, math.nan if test is None else test
