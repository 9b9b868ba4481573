"""The names that a lesson may use, and what each is in a lab. docs/lessons.md lists them."""

import math
from collections.abc import Callable, Collection
from typing import get_args

from gdtui.charts.catalogue import CHARTS
from gdtui.core.descent.run import Run
from gdtui.core.diagnosis.fate import Fate, Verdict, fate, look_ahead
from gdtui.core.models.model import Point
from gdtui.lab.lab import Lab
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.lab.race import run_labels
from gdtui.lab.results.classes import accuracy
from gdtui.lab.results.held_out import held_out_scores
from gdtui.records import frozen_value

Value = float | str


@frozen_value
class Situation:
    """All that a goal is judged on."""

    lab: Lab
    charts: Collection[str] = ()  # those in view
    answer: float = math.nan  # the last one given; of a choice, its place from 1
    answer_text: str = ""

    @property
    def run(self) -> Run:
        """A goal may look at what blind guessing hides."""
        return self.lab.race.runs[self.lab.active]


def _fate(run: Run, step: int) -> Fate:
    look_ahead(run, step)
    return fate(run, step)


def _verdict(now: Situation) -> str:
    ahead = _fate(now.run, now.lab.step)
    return "" if ahead.provisional else ahead.verdict


def _arrivals(now: Situation) -> dict[str, int]:
    """Give the step at which each run converged, for those that have."""
    race = now.lab.race
    fates = (fate(run, race.position(run)) for run in race.runs)
    named = zip(run_labels(race.runs), fates, strict=True)
    return {label: each.arrival or 0 for label, each in named if each.verdict == "converged"}


def _winner(now: Situation) -> str:
    arrivals = _arrivals(now)
    return min(arrivals, key=arrivals.__getitem__, default="")


def _setting(name: str) -> Callable[[Situation], Value | None]:
    return lambda now: getattr(now.run.settings, name, None) or 0


_NAMES: dict[str, Callable[[Situation], Value | None]] = {
    **{name: _setting(name) for name in RUN_SETTINGS if name not in ("start", "steps", "epochs")},
    "rate": lambda now: now.run.rates.at(now.lab.step)[0],
    "rate_since": lambda now: now.run.rates.since,
    "share_of_limit": lambda now: now.run.theory.share_of_limit,
    "step": lambda now: now.lab.race.step,
    "verdict": _verdict,
    "runs": lambda now: len(now.lab.race.runs),
    "winner": _winner,
    "arrival": lambda now: min(_arrivals(now).values(), default=None),
    "guesses": lambda now: len(now.lab.guesses),
    "blind": lambda now: "yes" if now.lab.blind else "no",
    "rows": lambda now: len(now.lab.model.data),
    "edits": lambda now: len(now.lab.study.edits),
    "degree": lambda now: now.lab.study.degree,
    "chart": lambda now: ", ".join(now.charts),
    "answer": lambda now: now.answer,
}
WORDS: dict[str, tuple[str, ...]] = {
    **{name: spec.choices for name, spec in RUN_SETTINGS.items() if spec.choices},
    "verdict": get_args(Verdict),
    "winner": RUN_SETTINGS["optimizer"].choices,
    "blind": ("yes", "no"),
    "chart": tuple(CHARTS),
}
"""These names stand for a word, and not a number."""


def _guess(now: Situation) -> Point | None:
    return now.lab.study.problem.point(now.lab.guess.values) if now.lab.guess else None


def _best(now: Situation) -> Point | None:
    points = (now.lab.study.problem.point(guess.values) for guess in now.lab.guesses)
    return min(points, key=now.run.objective.score, default=None)


def _optimum(now: Situation) -> Point | None:
    optimum = now.run.objective.optimum
    return None if optimum.kind == "none" else optimum


_POINTS: dict[str, Callable[[Situation], Point | None]] = {
    "guess": _guess,
    "best": _best,
    "start": lambda now: now.run.start,
    "descent": lambda now: now.run.point(now.lab.step),
    "optimum": _optimum,
}
_SCORES: dict[str, Callable[[Situation, Point], float | None]] = {
    "loss": lambda now, point: now.run.objective.score(point),
    "mse": lambda now, point: point.mse,
    "excess": lambda now, point: now.run.objective.excess(point) if _optimum(now) else None,
    "accuracy": lambda now, point: accuracy(now.lab.model, now.lab.loss, point),
    "test_loss": lambda now, point: held_out_scores(now.lab.study, now.lab.loss, point).loss,
}
_BY_PARAMETER: dict[str, Callable[[Situation], Collection[float]]] = {
    "slope": lambda now: now.run.update(now.lab.step)[0],
    "rate": lambda now: now.run.rates.at(now.lab.step),
}


def known_names(parameters: Collection[str]) -> list[str]:
    """List every name, for a model with those parameters."""
    of_points = [f"{point}.{part}" for point in _POINTS for part in (*_SCORES, *parameters)]
    by_parameter = [f"{whole}.{part}" for whole in _BY_PARAMETER for part in parameters]
    return [*_NAMES, *of_points, *by_parameter]


def is_secret(name: str) -> bool:
    """Say whether showing it would give the optimum away to someone guessing blind."""
    return name.startswith(("optimum.", "slope.")) or name.endswith(".excess")


def is_setting(name: str) -> bool:
    """Say whether it holds still while the descent runs."""
    return name.partition(".")[0] in (*RUN_SETTINGS, "rate_since", "degree")


def value_of(name: str, now: Situation) -> Value:
    """Give NaN for what the lab does not have, such as the best of no guesses."""
    found = _looked_up(name, now) if now.lab.race.runs else None
    return math.nan if found is None else found


def _looked_up(name: str, now: Situation) -> Value | None:
    if name in _NAMES:
        return _NAMES[name](now)
    whole, _, part = name.partition(".")
    parameters = now.lab.model.names
    if whole in _BY_PARAMETER:
        return dict(zip(parameters, _BY_PARAMETER[whole](now), strict=True)).get(part)
    if whole not in _POINTS or not (point := _POINTS[whole](now)):
        return None
    if part in _SCORES:
        return _SCORES[part](now, point)
    return dict(zip(parameters, point.values.tolist(), strict=True)).get(part)
