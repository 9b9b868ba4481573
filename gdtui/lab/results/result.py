"""A lab's result as typed objects: what the JSON holds, and what gdtui.fit returns."""

from dataclasses import KW_ONLY, replace
from typing import Any

from gdtui.core.data import Floats, Values
from gdtui.core.descent.run import Run
from gdtui.core.diagnosis.verdict import Verdict, final_outlook
from gdtui.core.models.model import OptimumKind, Point
from gdtui.core.objective import Objective
from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import accuracy, class_names
from gdtui.lab.results.commands import advised_command
from gdtui.lab.results.comparison import Entry, guess_entries
from gdtui.lab.results.held_out import held_out_scores
from gdtui.lab.results.inference import adjusted_r_squared, parameter_tests
from gdtui.lab.results.notes import notes_of
from gdtui.lab.results.predictions import Prediction, predictions_of
from gdtui.records import frozen_value


@frozen_value
class DataSummary:
    rows: int
    dropped: int
    x: tuple[str, ...]
    y: str
    edits: int
    test_rows: int = 0
    classes: tuple[str, str] | None = None  # what counts as 0, and what as 1


@frozen_value
class FurtherScores:
    """Each is None unless the loss classifies, has a penalty, or has rows held out."""

    _: KW_ONLY
    accuracy: float | None = None
    penalty: float | None = None  # its part of the loss
    test_loss: float | None = None
    test_mse: float | None = None
    test_accuracy: float | None = None


@frozen_value
class OptimumSummary(FurtherScores):
    """With no optimum, all but `kind` is None. So is whatever has no meaning for this fit."""

    kind: OptimumKind
    values: Values | None = None
    mse: float | None = None
    loss: float | None = None
    rmse: float | None = None
    r_squared: float | None = None
    adjusted_r_squared: float | None = None
    chi_squared: float | None = None
    log_likelihood: float | None = None
    # In these three, a parameter that the data leaves open has None.
    standard_errors: tuple[float | None, ...] | None = None
    p_values: tuple[float | None, ...] | None = None
    intervals: tuple[tuple[float, float] | None, ...] | None = None


@frozen_value
class RateChange:
    step: int
    rate: Values
    formula: str | None = None


@frozen_value
class Descent(FurtherScores):
    values: Values
    scaled_values: Values
    mse: float | None  # A bare function has none, and nor has a classifier.
    loss: float
    steps: int
    verdict: Verdict
    reason: str
    advice: str | None  # what would help, and what it was seen to give
    command: str | None  # which takes that advice
    optimizer: str
    scale: str
    loss_name: str
    delta: float | None
    start: Values
    rate: Values
    rate_limit: float | None
    rate_changes: tuple[RateChange, ...]
    rate_formula: str | None = None
    l2: float | None = None
    l1: float | None = None
    penalty_scale: str | None = None


@frozen_value
class ScoredGuess(FurtherScores):
    values: Values
    mse: float | None
    excess: float | None
    loss: float
    rmse: float | None
    r_squared: float | None
    log_likelihood: float | None
    best_so_far: bool


@frozen_value
class Result:
    """While guessing blind, whatever would give the optimum away is None."""

    data: DataSummary
    parameters: tuple[str, ...]
    terms: tuple[str, ...]
    optimum: OptimumSummary | None
    descent: Descent | None
    other_runs: tuple[Descent, ...]
    guesses: tuple[ScoredGuess, ...]
    predictions: tuple[Prediction, ...]
    blind: bool
    revealed_after: int | None
    notes: tuple[str, ...]


def result_of(lab: Lab) -> Result:
    model, study = lab.model, lab.study
    data, rows = model.data, len(model.data) if study.has_rows else 0
    return Result(
        DataSummary(
            rows,
            study.dataset.dropped,
            data.x_names,
            data.y_name,
            len(study.edits),
            len(study.dataset.test or ()),
            class_names(lab),
        ),
        model.names,
        model.terms,
        None if lab.blind else optimum_of(lab),
        None if lab.blind else descent_of(lab, lab.run),
        tuple(descent_of(lab, run) for run in lab.runs if run is not lab.run),
        tuple(_guess(lab, entry) for entry in guess_entries(lab)),
        predictions_of(lab),
        lab.blind,
        lab.revealed_after,
        notes_of(lab),
    )


def optimum_of(lab: Lab) -> OptimumSummary:
    model, optimum = lab.model, lab.objective.optimum
    if optimum.kind == "none":
        return OptimumSummary("none")
    summary = OptimumSummary(optimum.kind, _plain(optimum.values), loss=lab.objective.least)
    if not lab.study.has_rows:
        return summary
    summary = replace(
        summary,
        log_likelihood=log_likelihood(lab, optimum),
        **_further(lab, lab.objective, optimum),
    )
    if not lab.loss.classifies:
        summary = replace(
            summary,
            mse=optimum.mse,
            rmse=optimum.mse**0.5,
            r_squared=model.r_squared(optimum),
            chi_squared=None if model.data.sigma is None else optimum.mse * len(model.data),
        )
    if not (tests := parameter_tests(lab)):
        return summary
    return replace(
        summary,
        adjusted_r_squared=adjusted_r_squared(lab),
        standard_errors=tuple(test.standard_error if test else None for test in tests),
        p_values=tuple(test.p_value if test else None for test in tests),
        intervals=tuple(test.interval if test else None for test in tests),
    )


def descent_of(lab: Lab, run: Run) -> Descent:
    step, settings = lab.race.position(run), run.settings
    point, ahead = run.point(step), final_outlook(run, step)
    changes = (
        RateChange(at, run.rates.at(at), _formula(run, at))
        for at in run.rates.steps
        if run.rates.changes_at(at)
    )
    return Descent(
        _plain(point.values),
        _plain(run.path[step]),
        _mse(lab, run.objective, point),
        run.objective.score(point),
        step,
        ahead.verdict,
        ahead.reason,
        ahead.cure.text if ahead.cure else None,
        advised_command(lab, run, ahead.cure),
        settings.optimizer,
        settings.scale,
        settings.loss,
        settings.delta,
        settings.start,
        run.rates.at(step),
        run.theory.rate_limit,
        tuple(changes),
        _formula(run, step),
        settings.l2,
        settings.l1,
        settings.penalty_scale,
        **_further(lab, run.objective, point),
    )


def log_likelihood(lab: Lab, point: Point) -> float | None:
    if lab.loss.classifies:
        return -len(lab.model.data) * lab.race.runs[lab.active].objective.misfit(point)
    return lab.model.log_likelihood(point)


def _guess(lab: Lab, entry: Entry) -> ScoredGuess:
    point, objective = entry.point, lab.race.runs[lab.active].objective
    mse, excess = _mse(lab, objective, point), entry.excess
    if excess is not None and not objective.loss.classifies and not objective.penalty:
        excess = point.excess
    return ScoredGuess(
        _plain(point.values),
        mse,
        excess,
        entry.score,
        mse and mse**0.5,
        None if mse is None else lab.model.r_squared(point),
        log_likelihood(lab, point),
        entry.best_so_far,
        **_further(lab, objective, point),
    )


def _mse(lab: Lab, objective: Objective, point: Point) -> float | None:
    return point.mse if lab.study.has_rows and not objective.loss.classifies else None


def _further(lab: Lab, objective: Objective, point: Point) -> dict[str, Any]:
    held_out = held_out_scores(lab.study, objective.loss, point)
    return {
        "accuracy": accuracy(lab.model, objective.loss, point),
        "penalty": objective.penalty.of(point) if objective.penalty else None,
        **{f"test_{name}": value for name, value in held_out._asdict().items()},
    }


def _formula(run: Run, step: int) -> str | None:
    return schedule.text if (schedule := run.rates.schedule_at(step)) else None


def _plain(values: Floats) -> Values:
    return tuple((values + 0.0).tolist())
