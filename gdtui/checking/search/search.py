"""The search for a loop that reproduces a whole log. The simplest account is tried first.

An account is some known changes to the true loop, and what is assumed of its rate and its start.
Each part has a cost, and the costs add up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from gdtui.checking.log.readings import Reading
from gdtui.checking.search.agreement import Comparison
from gdtui.checking.search.fitting import could_fit, fitted, from_first_row, has_modes, refitted
from gdtui.checking.search.loops import Change, Loop, Trial
from gdtui.checking.search.variants import combined_changes
from gdtui.core.data import Floats
from gdtui.core.descent.settings import rounded
from gdtui.core.descent.theory import steepest
from gdtui.records import frozen
from gdtui.text.errors import InputError

Rate = Literal["same", "usual", "any", "each"]
"""It is the one given, that times a usual factor or any factor, or any for each parameter."""

_RATE_COSTS: dict[Rate, float] = {"same": 0, "usual": 0.9, "any": 2.45, "each": 3.9}
_ROUND_NUMBERS = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9])
_PATIENCE = 3e6  # of effort


class Account(NamedTuple):
    changes: tuple[Change, ...] = ()
    rate: Rate = "same"
    any_start: bool = False
    reads_loss: bool = True


@frozen
class Found:
    account: Account
    comparison: Comparison
    spare_digits: float  # that it reproduces, beyond those that were fitted


class Search:
    """What is open was not given by the user, so that any value of it is a right one."""

    def __init__(self, true: Loop, open_start: bool, open_rate: bool) -> None:
        self.true, self.open_start, self.open_rate = true, open_start, open_rate
        self.rate = np.array(true.settings.rate)
        self._loop = cache(self._changed)
        self._looks: dict[object, bool] = {}
        self._near: set[Account] = set()

    def cost(self, account: Account) -> float:
        changes = sum(change.cost for change in account.changes)
        start = (1.5 if self.open_start else 2.3) if account.any_start else 0
        rate = _RATE_COSTS[account.rate]
        return changes + rate + start + (0 if account.reads_loss else 2.9)

    @cached_property
    def accounts(self) -> list[Account]:
        rates: list[Rate] = ["any", "each"] if self.open_rate else list(_RATE_COSTS)
        parts = product(combined_changes(self.true), rates, (False, True), (True, False))
        accounts = [Account(*each) for each in parts]
        return sorted((it for it in accounts if it.rate != "each" or not it.changes), key=self.cost)

    def first(
        self,
        accounts: Sequence[Account],
        readings: Sequence[Reading],
        margin: float | None = None,
        patience: float = _PATIENCE,
    ) -> Found | None:
        """With a `margin`, an account must leave so many more digits to spare than it costs."""
        self.true.effort.allow(patience)
        for account in accounts:
            if not self._is_worth_trying(account) or not (loop := self._loop(account.changes)):
                continue
            unknowns = {"any": 1, "each": len(self.rate)}.get(account.rate, 0)
            unknowns += len(self.rate) if account.any_start else 0
            for reading in self._readings(account, loop, readings):
                spare = reading.spare_digits(unknowns)
                by_chance = margin is not None and spare < self.cost(account) / 2 + margin
                if by_chance and (unknowns or margin):
                    continue
                if account.changes and unknowns and not self._could_fit(loop, reading):
                    continue
                if comparison := self._attempt(account, loop, reading):
                    return Found(account, comparison, spare)
                if self.true.effort.is_used_up:
                    return None
        return None

    def starts(self, loop: Loop) -> list[Floats]:
        """A loop on scaled data may take its start to be in scaled units."""
        start = np.array(loop.settings.start)
        starts = [loop.scaling.locate(start), start]
        if self.open_start:
            starts += [np.zeros_like(start), np.ones_like(start)]
        return list({(each + 0.0).tobytes(): each for each in starts}.values())

    def _is_worth_trying(self, account: Account) -> bool:
        """A quotient's error is slight, so it can only mend an account that came near."""
        others = tuple(change for change in account.changes if change.cause != "gradient")
        if others == account.changes or (not others and account.rate == "same"):
            return True
        return account._replace(changes=others) in self._near

    def _changed(self, changes: tuple[Change, ...]) -> Loop | None:
        """Give None if the changes leave nothing to fit."""
        loop = replace(self.true, changes=changes)
        try:
            for change in changes:
                loop = change.make(loop)
            if loop.problem is not self.true.problem:
                self.true.effort.spent += len(loop.problem.model.data) / 10
            return loop if loop.objective else None
        except InputError:
            return None

    def _readings(
        self, account: Account, loop: Loop, readings: Sequence[Reading]
    ) -> Iterator[Reading]:
        seen = set()
        for reading in readings:
            if not account.reads_loss:
                if not (reading.loss and len(reading.parameters) == len(self.rate)):
                    continue
                reading = reading.without_loss()
            # Where any row can be the start, it is all one which step that row is.
            first = reading.steps[0] if account.any_start and loop.forgets else 0
            if (key := (reading.meanings, tuple(reading.steps[:3] - first))) not in seen:
                seen.add(key)
                if loop.settings.scale != "raw" and reading.parameters:
                    yield replace(reading, in_scaled_units=True)
                yield reading

    def _could_fit(self, loop: Loop, reading: Reading) -> bool:
        """One look with the start and the rate both free settles every account of a loop."""
        if len(reading.parameters) < len(self.rate) or not (loop.is_affine and loop.forgets):
            return True
        gaps = tuple(np.diff(reading.steps[:4]))
        if (key := (loop, reading.meanings, gaps, reading.in_scaled_units)) not in self._looks:
            seed = from_first_row(loop, reading, np.zeros_like(self.rate), self.rate)
            self._looks[key] = could_fit(seed, reading, *self._rates("any", seed, reading))
        return self._looks[key]

    def _attempt(self, account: Account, loop: Loop, reading: Reading) -> Comparison | None:
        seeds = [Trial(loop, start, self.rate) for start in self.starts(loop)]
        if account.any_start:
            seeds = [from_first_row(loop, reading, seed.start, self.rate) for seed in seeds]
            if len(reading.parameters) == len(self.rate) or has_modes(loop, reading):
                seeds = seeds[:1]
        for seed in seeds:
            rates, ways_to_move = self._rates(account.rate, seed, reading)
            for comparison in fitted(seed, reading, rates, ways_to_move):
                self._near.add(account)
                if comparison.matches:
                    return self._rounded(comparison) if len(ways_to_move) else comparison
        return None

    def _rates(self, kind: Rate, seed: Trial, reading: Reading) -> tuple[Floats, Floats]:
        """List the rates to try, and the ways in which a fit may move them."""
        loop, rate = seed.loop, self.rate
        fixed = np.empty((0, len(rate)))
        if kind == "same":
            return rate[None], fixed
        rows = loop.settings.batch or len(loop.problem.model.data)
        usual = np.array([0.5, rows, -1, 2, rows / 2, -0.5, -0.25, 1 / rows, -rows, 0.25, 0])
        if kind == "usual":
            return usual[:, None] * rate, fixed
        # Any rate is sought among round ones, from far below the stable limit to far above it.
        shape = rate / rate.max()
        top = np.log10(1 / steepest(loop.objective.hessian(loop.scaling), tuple(shape)))
        decades = 10.0 ** (np.arange(-7, 6) + np.floor(np.nan_to_num(top, posinf=0, neginf=0)))
        if loop.is_affine and not (seed.start_is_fitted and has_modes(loop, reading)):
            sizes = np.outer([*decades, *-decades], _ROUND_NUMBERS).ravel()
        else:
            sizes = np.outer(decades[3:9], [1, 2, 5]).ravel() if self.open_rate else np.empty(0)
        rates = np.append(np.append(1, usual[:-1]) * rate.max(), sizes)[:, None] * shape
        if kind == "any":
            return rates, shape[None]
        moves = np.ones_like(rate)
        for column in reading.parameters:
            moves[column.parameter] = np.ptp(column.printed.values[:200]) != 0
        return np.vstack([rates * moves, np.outer(sizes, moves)]), np.diag(moves)[moves > 0]

    def _rounded(self, comparison: Comparison) -> Comparison:
        """Put the roundest rate that still reproduces the log in place of a fitted one."""
        trial = comparison.trial
        self.true.effort.allow(_PATIENCE)
        for digits in range(1, 7):
            rates = [np.array(rounded(trial.rate, digits))]
            if not self.open_rate:
                rates.append(np.array(rounded(trial.rate / self.rate, digits)) * self.rate)
            for each in rates:
                if found := refitted(replace(trial, rate=each), comparison.reading):
                    return found
        return comparison
