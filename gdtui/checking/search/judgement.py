"""The verdict on a log: it is the true descent, it is something else, or it cannot decide."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gdtui.checking.log.printed import MOST_DIGITS
from gdtui.checking.log.readings import Reading, strided
from gdtui.checking.search.agreement import Comparison, compare
from gdtui.checking.search.fitting import from_first_row, has_modes, refitted
from gdtui.checking.search.loops import Trial
from gdtui.checking.search.search import Account, Found, Search
from gdtui.checking.search.slips import Rounded
from gdtui.core.data import Floats
from gdtui.records import frozen

Doubt = Literal[
    "no-step", "too-little", "rival", "names", "rate", "batches", "lasso", "long", "start", "digits"
]

_BRIEFLY = 5e5  # of effort
_CONVINCING = 3.0  # digits that a right loop reproduces, beyond those that were fitted


@frozen
class Judgement:
    comparison: Comparison  # with the true descent
    explanation: Found | None = None  # another loop, which reproduces the whole log
    doubt: Doubt | None = None

    @property
    def matches(self) -> bool | None:
        return None if self.doubt else self.comparison.matches and not self.explanation


def judge(search: Search, readings: Sequence[Reading]) -> Judgement:
    nearest = _nearest(search, readings, search.rate)
    if nearest.matches:
        return Judgement(nearest, doubt=None if nearest.reading.steps[-1] else "too-little")
    if _is_timeless(readings):
        return Judgement(nearest, doubt="no-step")
    if by_hand := _by_hand(nearest, readings):
        return Judgement(by_hand)
    right, is_thorough = _right_loop(search, readings)
    if right:
        return _unless_rivalled(search, right, readings)
    if sure := [each for each in readings if each.is_sure]:
        readings, nearest = (
            sure,
            nearest if nearest.reading.is_sure else _nearest(search, sure, search.rate),
        )
    doubt = _doubt(search, nearest) or (None if is_thorough else "long")
    accounts = [each for each in search.accounts if not _is_right(search, each)]
    if doubt and not (doubt in ("names", "rate") and _is_anchored(search, nearest.reading)):
        # From a start of its own, a wrong loop could mimic a right one that was not found.
        accounts = [each for each in accounts if not each.any_start]
    rival = search.first(accounts, readings, 4.0 if doubt else 0.0)
    if not rival:
        rival = search.first([Account(rate="usual")], list(strided(readings)), 4.0, _BRIEFLY)
    search.true.effort.allow(_BRIEFLY)
    if rival:
        return _explained(search, rival)
    if search.open_start:
        anchored = [compare(_anchored(search, each, search.rate), each) for each in readings]
        nearest = max([nearest, *anchored], key=_nearness)
        doubt = doubt or ("digits" if _is_sensitive(nearest) else None)
    return Judgement(nearest, doubt=doubt)


def _is_timeless(readings: Sequence[Reading]) -> bool:
    """Whether the log is a result, perhaps with its start, and nothing says after what step."""
    counted = any(each.counter is not None for each in readings)
    one_way = len(readings) == len({each.meanings for each in readings})
    return len(readings[0].steps) <= 2 and not counted and not one_way


def _is_right(search: Search, account: Account) -> bool:
    assumed = (account.rate == "same" or search.open_rate) and (
        search.open_start or not account.any_start
    )
    return assumed and account.reads_loss and not account.changes


def _right_loop(search: Search, readings: Sequence[Reading]) -> tuple[Found | None, bool]:
    """Fit whatever is open. Say too whether finding nothing shows that there is nothing."""
    accounts = [each for each in search.accounts if _is_right(search, each)]
    found = search.first(accounts, readings)
    effort = search.true.effort
    is_thorough = not effort.is_used_up
    if found and min(found.comparison.trial.rate) <= 0:
        return None, is_thorough
    if not found:
        # What is printed after the loop may look like more of its rows.
        uncounted = [
            it for it in readings if it.counter is None and len(it.steps) > 10 * len(search.rate)
        ]
        found = search.first(accounts, [it.first(-len(search.rate)) for it in uncounted])
    if not found and not search.open_rate:
        found = search.first(accounts, list(strided(readings)))
    return found, is_thorough and not (effort.is_used_up or effort.gave_up)


def _unless_rivalled(search: Search, right: Found, readings: Sequence[Reading]) -> Judgement:
    """With enough fitted, a right loop can mimic a wrong one that needs nothing fitted."""
    reading = right.comparison.reading
    if right.account.any_start or reading.stride > 1:
        plain = [
            each
            for each in search.accounts
            if search.cost(each) < (5 if search.open_rate else 3)
            and (not each.any_start or (reading.stride > 1 and not each.changes))
            and each.reads_loss
            and not _is_right(search, each)
        ]
        if rival := search.first(plain, readings, 1.0, _BRIEFLY):
            return Judgement(right.comparison, rival, "rival")
    doubt: Doubt | None = "too-little" if right.spare_digits < _CONVINCING else None
    return Judgement(right.comparison, doubt=doubt)


def _doubt(search: Search, nearest: Comparison) -> Doubt | None:
    """Say why a log might be a right loop's, even though none was found that reproduces it."""
    loop, reading = search.true, nearest.reading
    if not reading.is_sure:
        return "names"
    if search.open_rate:
        return "rate"
    if loop.settings.batch and loop.settings.shuffle:
        return "batches"
    if loop.settings.l1:
        return "lasso"
    by_modes = has_modes(loop, reading) and not loop.objective.penalty
    is_linear = loop.is_affine and (bool(reading.parameters) or by_modes)
    is_found = is_linear or _is_anchored(search, reading)
    return "start" if search.open_start and not is_found else None


def _is_anchored(search: Search, reading: Reading) -> bool:
    """Whether each row holds all that the next one depends on."""
    loop = search.true
    from_the_start = not loop.stepper.optimizer.memory and reading.steps[0] <= 1
    return bool(loop.forgets or from_the_start) and len(reading.parameters) == len(search.rate)


def _explained(search: Search, rival: Found) -> Judgement:
    """Set the true descent beside the rival: at its start, and at its rate where that is open."""
    trial, reading = rival.comparison.trial, rival.comparison.reading
    rate = abs(trial.rate) if search.open_rate and trial.rate.all() else search.rate
    if search.true.settings.scale == "raw":
        reading = replace(reading, in_scaled_units=False)
    if reading.unread_loss:
        reading = replace(reading, columns=(*reading.columns, reading.unread_loss))
    if not (search.open_start and trial.start_is_fitted):
        comparison = _nearest(search, [reading], rate)
    else:
        # The rival's start may lead to a right loop that the first search missed.
        seed = replace(trial, loop=search.true, rate=rate)
        if trial.loop.forgets == search.true.forgets and (right := refitted(seed, reading)):
            return Judgement(right, rival, "rival")
        is_same = not rival.account.changes and (trial.rate == rate).all()
        near = trial if is_same else _anchored(search, reading, rate)
        comparison = compare(replace(near, loop=search.true, rate=rate), reading)
    return Judgement(comparison, rival, "rival" if comparison.matches else None)


def _anchored(search: Search, reading: Reading, rate: Floats) -> Trial:
    """Start the true descent where the log begins, or where it follows the losses for longest."""
    trial = from_first_row(search.true, reading, search.starts(search.true)[0], rate)
    for rows in range(8, 0, -1) if has_modes(search.true, reading) else ():
        if found := refitted(trial, reading.first(rows)):
            return found.trial
    return trial


def _is_sensitive(comparison: Comparison) -> bool:
    """Whether the rounding of the first row could grow into the difference that is seen."""
    trial, reading, row = comparison.trial, comparison.reading, comparison.rows
    if trial.loop.is_affine or not trial.start_is_fitted or comparison.matches:
        return False
    share = max(
        column.printed.rounding[0] / (abs(column.printed.values[0]) or 1)
        for column in reading.columns
    )
    steps = reading.steps[row : row + 1]
    before, after = trial.points(steps), trial.nudged(min(share, 0.1)).points(steps)
    return bool(abs(after - before).max() > 30 * share * abs(before).max())


def _nearest(search: Search, readings: Sequence[Reading], rate: Floats) -> Comparison:
    """Compare the true descent from each usual start, and keep what agrees for longest."""
    true, tries = search.true, []
    for start in search.starts(true):
        for plain in readings:
            scaled = true.settings.scale != "raw" and plain.parameters
            for reading in [plain, replace(plain, in_scaled_units=True)] if scaled else [plain]:
                tries.append(compare(Trial(true, start, rate), reading))
                if tries[-1].matches:
                    return tries[-1]
    return max(tries, key=_nearness)


def _nearness(comparison: Comparison) -> tuple[int, int, bool]:
    reading = comparison.reading
    pairs = zip(reading.columns, comparison.columns, strict=True)
    parameters = [agreement.rows for column, agreement in pairs if column.parameter is not None]
    # A first row that is not the start is more likely the first step than another start.
    after_the_start = not comparison.rows and reading.steps[0] > 0
    return comparison.rows, min(parameters, default=0), bool(after_the_start)


def _by_hand(nearest: Comparison, readings: Sequence[Reading]) -> Comparison | None:
    """Try going on at each step from the values as they were printed."""
    trial = nearest.trial
    units = (column.printed.truncation.min() for column in nearest.reading.parameters)
    if not (unit := min(units, default=0)) >= 10**-MOST_DIGITS or nearest.reading.steps[-1] > 1000:
        return None
    trial = replace(trial, loop=replace(trial.loop, slip=Rounded(round(-np.log10(unit)))))
    return next((it for each in readings if (it := compare(trial, each)).matches), None)
