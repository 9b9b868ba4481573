"""A part of the parameters' space, and all that the charts ask about the loss over it."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdtui.charts.axes import FARTHEST, Axis, around
from gdtui.charts.description import Series
from gdtui.charts.memo import Made, remembered
from gdtui.charts.picture import ChartView, path_steps
from gdtui.core.data import Floats, Values
from gdtui.core.descent.run import Run
from gdtui.core.descent.settings import rounded
from gdtui.core.models.model import Point, Scaling
from gdtui.core.objective import Objective
from gdtui.lab.lab import Lab
from gdtui.records import frozen

_STRIPES = 0.995  # Past this correlation, the valley is thinner than a cell.
_GROWTH, _MOST_GROWTH = 1.5, 5.1
_DOWNHILL_TRIALS = np.geomspace(1e-3, 1, 24)
_GRID, _FINE_GRID = (97, 65), (241, 181)


@frozen
class Window:
    """A box of two parameters, in one scaling. Any others keep the anchor's values.

    Places have the two coordinates first: their shape is (2,) or (2, n).
    """

    scaling: Scaling
    objective: Objective
    pair: tuple[int, int]
    anchor: Point  # This is the optimum or, where there is none, the start.
    centre: Floats
    spreads: Floats
    reach: float = 1.0  # This is the half width, in each parameter's own spread.

    @cached_property
    def correlation(self) -> float:
        return _correlation(self.scaling, self.pair)

    @property
    def other_minima(self) -> Floats:
        minima = [self.scaling.locate(each) for each in self.objective.model.other_minima]
        return np.reshape(minima, (-1, len(self.scaling.gram))).T[list(self.pair)]

    @property
    def remarks(self) -> tuple[Series, ...]:
        """Return the legend's word on the units, unless they are the data's own."""
        if self.scaling.name == "raw":
            return ()
        units = "whitened" if self.scaling.name == "whiten" else "scaled"
        return (Series("dim", "", f"′ means {units}"),)

    def qualified(self, name: str) -> str:
        """Add to an axis's name that more parameters exist, so its loss is not the run's own."""
        where = "optimum" if self.anchor is self.objective.optimum else "start"
        return f"{name}, others at {where}" if len(self.scaling.gram) > 2 else name

    def axis(self, which: int) -> Axis:
        middle, half = self.centre[which], self.reach * self.spreads[which]
        name = self.objective.model.names[self.pair[which]]
        if self.scaling.name != "raw":
            name += "′"
        return around(middle - half, middle + half, name, margin=0)

    def kept(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Return what was made for this window and key, which lasts as long as the loss."""
        box = np.concatenate([self.anchor.working, self.centre, self.reach * self.spreads])
        return remembered(self.objective, (self.scaling.name, self.pair, box.tobytes(), key), make)

    def grid(self, fine: bool) -> Floats:
        """Return even places from corner to corner, with shape (2, up, across)."""
        sizes = _FINE_GRID if fine else _GRID
        return np.array(np.meshgrid(*(np.linspace(*self.axis(k)[:2], sizes[k]) for k in (0, 1))))

    def losses_on_grid(self, fine: bool) -> Floats:
        def losses() -> Floats:
            # One row at a time bounds the memory that a loss over many rows takes.
            rows = np.array([self.losses(row) for row in self.grid(fine).swapaxes(0, 1)])
            return np.where(np.isfinite(rows), rows.clip(-FARTHEST, FARTHEST), np.nan)

        return self.kept(("losses", fine), losses)

    def place(self, point: Point) -> Floats:
        return self._placed(point.working)

    def places(self, points: list[Point]) -> Floats:
        return self._placed(np.array([point.working for point in points]))

    def path(self, run: Run, step: int) -> Floats:
        with np.errstate(all="ignore"):
            return self._placed(run.scaling.working(run.path[path_steps(step)]))

    def values_at(self, place: Floats) -> Values:
        """Return all the parameters there, in the data's units."""
        point = self.scaling.from_working @ self.anchor.working
        point[list(self.pair)] = place
        return rounded(self.scaling.unscale(point), 12)

    def excess(self, places: Floats) -> Floats:
        """Return how far the loss at each place is above the optimum's."""
        with np.errstate(all="ignore"):
            moves = places.T - self.place(self.anchor)
            # One parameter alone is both of the pair, and must not move twice.
            pair = list(dict.fromkeys(self.pair))
            moves = moves[..., : len(pair)] @ self.scaling.to_working[:, pair].T
            return self.objective.sketch(self.anchor.working + moves)

    def losses(self, places: Floats) -> Floats:
        return self.objective.least + self.excess(places)

    def downhill(self, place: Floats, run: Run, step: int) -> Floats:
        """Return the way that a plain step would go from there, as far as the drawn loss falls."""
        halves = self.reach * self.spreads
        nudges = np.diag(1e-6 * halves)
        with np.errstate(all="ignore"):
            heights = self.excess(place[:, None] + np.hstack([nudges, -nudges]))
            # The run steps in its own units, which may not be the window's.
            seen = self.scaling.from_working[list(self.pair)] @ run.scaling.to_working
            way = seen * run.rates.at(step) @ seen.T @ ((heights[2:] - heights[:2]) / halves)
            moves = np.outer(way / abs(way / halves).max(), _DOWNHILL_TRIALS)
            rises = np.diff(self.excess(place[:, None] + moves), append=np.inf) >= 0
        return moves[:, rises.argmax()]

    def reach_for(self, places: Floats) -> float:
        """Return the reach that would just hold the places."""
        return float(np.fmax.reduce(abs(self.offsets(places)), axis=None, initial=0))

    def holding(self, groups: list[Floats]) -> "Window":
        """Widen it for each group of places, but not for one so far off that it dwarfs the rest."""
        factors = [growth(1.08 * self.reach_for(places) / self.reach) for places in groups]
        # Where data has no optimum there is nothing to dwarf, and the path is all there is to see.
        is_endless = self.objective.optimum.kind == "none" and self.objective.rows_read
        most = 1e100 if is_endless else _MOST_GROWTH
        widest = max((factor for factor in factors if factor < most), default=1)
        return replace(self, reach=self.reach * widest) if widest > 1 else self

    def offsets(self, places: Floats) -> Floats:
        """Return how many spreads each place is from the centre, with shape (2, n)."""
        with np.errstate(all="ignore"):
            return np.asarray((places - self.centre[:, None]) / self.spreads[:, None])

    def _placed(self, working: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.scaling.from_working[list(self.pair)] @ working.T


def excess_at(lab: Lab, run: Run, points: Floats) -> Floats:
    """Return the loss in use, less its least, at points of shape (n, parameters) in run's units."""
    with np.errstate(all="ignore"):
        return lab.objective.sketch(run.scaling.working(points))


def excess_of(lab: Lab, point: Point) -> float:
    return float(lab.objective.sketch(point.working))


def is_bowl(objective: Objective) -> bool:
    """Say whether the loss has one valley, which its curvature describes well enough to frame."""
    return objective.model.kind == "exact" and objective.optimum.kind != "none"


def pair_of(lab: Lab, view: ChartView) -> tuple[int, int]:
    size = len(lab.model.names)
    return view.pair if max(view.pair) < size else (0, min(1, size - 1))


def landscape_frame(lab: Lab, view: ChartView) -> Scaling:
    """Return the descent's units or the other kind, but never ones that would show only stripes.

    A curved model's loss is known by its look in the data's units, so those come first for it.
    """
    scaling, scale = lab.objective.scaling, lab.run.settings.scale
    if lab.model.kind != "exact":
        return scaling("whiten" if view.other_units else "raw")
    if view.other_units:
        scale = "standard" if scale == "raw" else "raw"
        if scale == "raw":
            return scaling(scale)
    scalings = (scaling(each) for each in (scale, "standard", "whiten"))
    clear = (each for each in scalings if abs(_correlation(each, pair_of(lab, view))) < _STRIPES)
    return next(clear, scaling(scale))


def growth(factor: float) -> float:
    """Round a factor up to one of a few, so that a chart seldom changes its range."""
    return float(_GROWTH ** math.ceil(math.log(min(max(factor, 1), 1e150), _GROWTH)))


def _correlation(scaling: Scaling, pair: tuple[int, int]) -> float:
    first, second = pair
    sizes = math.sqrt(scaling.gram[first, first]) * math.sqrt(scaling.gram[second, second])
    return float(scaling.gram[first, second] / sizes) if first != second and sizes else 0.0
