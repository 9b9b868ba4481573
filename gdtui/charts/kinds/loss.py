"""Loss shows the loss by step, with the optimum and the best guess as levels."""

import math
import weakref

import numpy as np

from gdtui.charts.axes import Axis, around, widened
from gdtui.charts.description import Backdrop, Chart, Level, Mark, Marker, Path
from gdtui.charts.kinds.window import excess_at, excess_of
from gdtui.charts.memo import remembered
from gdtui.charts.picture import (
    TEST,
    ChartView,
    LossAxis,
    loss_name,
    path_steps,
    runners,
    series_of,
)
from gdtui.core.data import Floats, Indices
from gdtui.core.descent.run import Run
from gdtui.lab.lab import Lab
from gdtui.lab.results.comparison import entries
from gdtui.lab.results.held_out import held_out_losses
from gdtui.text.numbers import round_below

_DECADES_ABOVE_THE_OTHERS = 3  # A diverging run may take so much of a race's chart.
_REMEMBERED_STEPS = 5000
_STEPS_IN_A_PICTURE = 500


def axis_kinds(lab: Lab) -> list[LossAxis]:
    """List those that apply, best first. Racing runs differ only in their excess.

    An excess needs an optimum, and a logarithm needs a loss that stays above zero.
    """
    objective = lab.objective
    possible: list[LossAxis] = ["linear"]
    if lab.study.has_rows or (objective.optimum.kind != "none" and objective.least > -1e-12):
        possible.insert(0, "log")
    if objective.optimum.kind != "none":
        possible.insert(0 if len(lab.runs) > 1 else len(possible), "excess")
    return possible


def axis_kind(lab: Lab, view: ChartView) -> LossAxis:
    possible = axis_kinds(lab)
    return view.loss_axis if view.loss_axis in possible else possible[0]


def describe(lab: Lab, view: ChartView) -> Chart:
    kind, racing = axis_kind(lab, view), runners(lab)
    floor = 0.0 if kind == "excess" else lab.objective.least
    # A picture has room for every swing, which thinning would turn into a false zigzag.
    whole = view.fine and lab.race.step <= _STEPS_IN_A_PICTURE
    steps = [np.arange(each.step + 1) if whole else path_steps(each.step) for each in racing]
    curves = [
        floor + _excesses(lab, runner.run, each) for runner, each in zip(racing, steps, strict=True)
    ]
    least = None if lab.objective.optimum.kind == "none" else floor
    own_steps = steps[lab.active]
    test = None if kind == "excess" else held_out_losses(lab.study, lab.run, own_steps)
    y_axis = _y_axis(lab, kind, least, curves, test)
    last: float = 10 << max(math.ceil(math.log2(max(lab.race.step, 1) / 10)), 0)
    if view.fine:  # A picture needs no room for more steps.
        last = 1.03 * max(lab.race.step, 10)
    # A logarithm has no place for 0, so what is too small to show lies along the bottom.
    lowest = y_axis.at(1e-6) if y_axis.log else -math.inf

    levels = [entry for entry in entries(lab) if entry.subject.kind == "guess"][:1]
    if kind != "excess" and least is not None:
        levels.insert(0, entries(lab)[0])
    marks: list[Mark] = [
        Level(max(floor + excess_of(lab, entry.point), lowest), series_of(entry))
        for entry in levels
    ]
    drawn = list(zip([runner.series for runner in racing], steps, curves, strict=True))
    if test is not None:
        drawn.append((TEST, own_steps, test))
    for series, each, curve in drawn:
        heights = np.maximum(curve, lowest)
        marks.append(Path(each.astype(float), heights, series, dotted=False))
        marks.append(Marker(each[-1], heights[-1], series))
    backdrop = Backdrop(Axis(0, last, "step"), y_axis, margin=bool(levels))
    return Chart(backdrop, marks, [*(each[0] for each in drawn), *map(series_of, levels)])


def _excesses(lab: Lab, run: Run, steps: Indices) -> Floats:
    """Work each step out once, since it may take a pass over the rows."""
    known: dict[int, float] = remembered(run, weakref.ref(lab.objective), dict)
    wanted = steps.tolist()
    if missing := [step for step in wanted if step not in known]:
        if len(known) > _REMEMBERED_STEPS:
            known.clear()
            missing = wanted
        known.update(zip(missing, excess_at(lab, run, run.path[missing]).tolist(), strict=True))
    # Where the formula is undefined, the curve leaves the chart by its top.
    return np.nan_to_num([known[step] for step in wanted], nan=np.inf, posinf=np.inf)


def _y_axis(
    lab: Lab, kind: LossAxis, least: float | None, curves: list[Floats], test: Floats | None
) -> Axis:
    name = loss_name(lab.objective)
    if test is not None:
        curves = [*curves, test]
        if least and (lowest := float(test.min())) < least:
            least = round_below(lowest) if lowest > 0 else 0.0
    if kind == "linear":
        return _linear_axis(lab, least, curves)._replace(name=name)
    return _log_axis(f"excess {name}" if kind == "excess" else name, least or 0.0, curves)


def _linear_axis(lab: Lab, least: float | None, curves: list[Floats]) -> Axis:
    """The start and the optimum set the axis. It grows in jumps for a run that leaves it."""
    start = min(max(float(curve[0]) for curve in curves), 1e299)
    low = 0.0 if lab.study.has_rows else start if least is None else least
    span = start - low or abs(start) or 1.0
    limit = span * 10.0**_DECADES_ABOVE_THE_OTHERS if len(curves) > 1 else math.inf
    reached = np.concatenate(curves).clip(low - limit, low + limit)
    return around(*widened(low, low + 1.12 * span, reached), margin=0.02)


def _log_axis(name: str, floor: float, curves: list[Floats]) -> Axis:
    """The start and the optimum set the axis, so that it holds still.

    It grows two decades at a time for a run that climbs, and four toward a loss of zero.
    """
    start = min(max(max(float(curve[0]) for curve in curves), 1.001 * floor, 0) or 1.0, 1e299)
    top = min(max(float(np.fmax.reduce(curve, initial=start)) for curve in curves), 1e299)
    if len(curves) > 1:
        top = min(top, start * 10.0**_DECADES_ABOVE_THE_OTHERS)
    if floor < 1e-16 * start:  # It is zero but for rounding.
        floor = 0.0
    high = math.log10(start) if top <= start else 2 * math.ceil(math.log10(top) / 2)
    low = math.log10(floor or start)
    if not floor:
        least = max(min(float(np.fmin.reduce(curve)) for curve in curves) / start, 1e-99)
        low -= 4 * min(max(math.ceil(-math.log10(min(least, 1)) / 4), 1), 4)
    low = max(low, -300)
    high = max(high, low)
    margin = 0.06 * max(high - low, 1e-3)
    ends = 10.0 ** max(low - margin, -307), 10.0 ** min(high + margin, 307)
    return Axis(*ends, f"{name} (log)", log=True, floor=floor if floor > ends[0] else None)
