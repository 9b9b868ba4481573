"""What a chart is asked for, and how each series looks in every chart and pane."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from gdtui.charts.description import Series
from gdtui.core.data import Indices
from gdtui.core.descent.run import Run
from gdtui.core.objective import Objective
from gdtui.lab.lab import Lab, Subject
from gdtui.lab.results.comparison import Entry, entries
from gdtui.records import frozen_value

LossAxis = Literal["log", "linear", "excess"]

DATA = Series("data", "●", "data")
HELD_OUT = Series("warn", "○", "held out")
TEST = HELD_OUT._replace(label="test")
_RUN_MARKERS = "▲■▼◇□△"
_STEPS_AN_OCTAVE = 32
_FEW_RUNS = 3


@frozen_value
class ChartView:
    pair: tuple[int, int] = (0, 1)  # These parameters go across and up.
    other_units: bool = False  # The landscape is in the units that the descent does not use.
    angle: int = 0  # The surface is turned so many degrees from looking along its valley.
    loss_axis: LossAxis | None = None
    fine: bool = False  # It is for a picture, which shows far more detail than cells do.
    cramped: bool = False  # It has so few cells that a whole race's lines would be a blur.


class Look(NamedTuple):
    marker: str
    ink: str


class Runner(NamedTuple):
    run: Run
    step: int
    series: Series


def look(subject: Subject) -> Look:
    if subject.kind == "run":
        return Look(_RUN_MARKERS[subject.number], f"run{subject.number}")
    return Look({"optimum": "★", "least-squares": "+", "guess": "◆"}[subject.kind], subject.kind)


def series_of(entry: Entry) -> Series:
    marker, ink = look(entry.subject)
    return Series(ink, marker, entry.label)


def loss_name(objective: Objective) -> str:
    return f"{objective.loss.label} + penalty" if objective.penalty else objective.loss.label


def shown_entries(lab: Lab, one_run: bool = False) -> list[Entry]:
    """Return the optimum, the guess in hand, and the runs or only the active one."""
    wanted = {"guess": lab.guess.number if lab.guess else 0}
    if one_run:
        wanted["run"] = lab.active
    return [
        each
        for each in entries(lab)
        if each.subject.kind not in wanted or each.subject.number == wanted[each.subject.kind]
    ]


def follows_one_run(lab: Lab, view: ChartView) -> bool:
    return view.cramped and len(lab.runs) > _FEW_RUNS


def other_guesses(lab: Lab) -> list[Entry]:
    """Return the guesses that are not in hand, in the order that Compare has them."""
    shown = shown_entries(lab)
    return [each for each in entries(lab) if each not in shown]


def runners(lab: Lab) -> list[Runner]:
    listed = (entry for entry in entries(lab) if entry.subject.kind == "run")
    return [
        Runner(run, lab.race.position(run), series_of(entry))
        for run, entry in zip(lab.runs, listed, strict=True)
    ]


def path_steps(last: int) -> Indices:
    """Return steps that stand for a whole path. A longer path keeps them, so it looks steady."""
    steps = _thinned(last.bit_length())
    return np.append(steps[: np.searchsorted(steps, last)], last)


@cache
def _thinned(octaves: int) -> Indices:
    # An odd stride still lands on both sides of a zigzag.
    strides = [(1 << octave, (1 << octave) // _STEPS_AN_OCTAVE | 1) for octave in range(octaves)]
    return np.concatenate(
        [[0], *(np.arange(first, 2 * first, stride) for first, stride in strides)]
    )
