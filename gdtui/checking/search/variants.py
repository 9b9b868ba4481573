"""The known ways in which a loop differs from the true one: in its data, update or method."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, permutations
from typing import Any

import numpy as np

from gdtui.checking.search.loops import Change, Loop
from gdtui.checking.search.slips import Sequential, WrongGradients, WrongParameter
from gdtui.core.data import Data, Floats
from gdtui.core.descent.optimizers import OPTIMIZERS
from gdtui.core.problem import Problem

_SCALES = {
    "raw": "the data as it is, unscaled",
    "standard": "standardised data (centred, over the population SD)",
    "standard-sample": "standardised data (centred, over the sample SD)",
    "minmax": "data scaled to run from 0 to 1",
    "whiten": "whitened data",
    "largest": "data divided by its largest value",
    "range": "data that is centred, and divided by its range",
}
_RESCALINGS: dict[str, Callable[[Floats], Floats]] = {
    "standard": lambda column: (column - column.mean()) / column.std(),
    "standard-sample": lambda column: (column - column.mean()) / column.std(ddof=1),
    "minmax": lambda column: (column - column.min()) / np.ptp(column),
    "largest": lambda column: column / abs(column).max(),
    "range": lambda column: (column - column.mean()) / np.ptp(column),
}
_MOST_ROWS_ONE_BY_ONE = 5000
_MOST_PAIRED = 6  # parameters; with more, only neighbours are taken for one another


def combined_changes(true: Loop) -> list[tuple[Change, ...]]:
    """List each choice of at most one change to the data, one to the update and one of method."""
    found: list[tuple[Change, ...]] = [()]
    for group in (_of_data(true), _of_update(true), _of_method(true)):
        found += [(*before, change) for change in group for before in found]
    return [each for each in found if sum(change.cost for change in each) <= 6]


def _setting(cause: str, sentence: str, cost: float = 2.0, **settings: Any) -> Change:
    return Change(cause, sentence, lambda loop: loop.changed(**settings), True, cost)


def _of_data(true: Loop) -> Iterator[Change]:
    model = true.problem.model
    data = model.data

    def on(cause: str, sentence: str, cost: float, rows: Callable[[], Data], **more: Any) -> Change:
        problem = cache(lambda: Problem(model.on(rows())))
        return Change(cause, sentence, lambda it: replace(it, problem=problem(), **more), cost=cost)

    def rescaled(name: str, with_y: bool) -> Data:
        x = tuple(_RESCALINGS[name](column[:]) for column in data.x)
        return replace(data, x=x, y=_RESCALINGS[name](data.y) if with_y else data.y)

    # A formula's scales are not scalings of its data, and each new search for its optimum is slow.
    has_terms = "minmax" in model.scales
    for name in model.scales if has_terms else ():
        if name != true.settings.scale:
            cost = 3.5 if name == "whiten" else 2
            yield _setting("scaled", f"The loop ran on {_SCALES[name]}.", cost, scale=name)
    if len(data) < 2:
        return
    yield on(
        "first-row",
        "The loop ran without the data's first row, which was probably taken for a header. "
        "With pandas, read a file that has none with header=None.",
        2.2,
        lambda: data.part(slice(1, None)),
    )
    if not has_terms or not all(np.ptp(column) for column in (*data.x, data.y)):
        return
    for name in _RESCALINGS:
        ran = f"The loop ran on {_SCALES[name]}"
        if name in ("largest", "range"):
            yield on("scaled", f"{ran}.", 3, partial(rescaled, name, False))
        if true.objective.bowl:
            yield on("scaled", f"{ran}, y as well as x.", 3, partial(rescaled, name, True))
    if true.objective.bowl:
        yield on(
            "broadcast",
            "The predictions and y differ in shape, (n, 1) against (n,), so subtracting them "
            "broadcasts to n × n errors and the loop fits only the mean of y. Give both one shape.",
            2,
            lambda: replace(data, y=np.full_like(data.y, data.y.mean())),
            extra_mse=float(data.y.var()),
        )


def _of_update(true: Loop) -> Iterator[Change]:
    model, settings = true.problem.model, true.settings
    names, everyone = model.names, tuple(range(len(model.names)))
    last = everyone[-1]

    def having(cause: str, sentence: str, cost: float = 2.0, **parts: Any) -> Change:
        return Change(cause, sentence, lambda loop: replace(loop, **parts), cost=cost)

    def by_row(loop: Loop, slip: Sequential | None) -> Loop:
        return replace(loop.changed(batch=None), rows_an_update=settings.batch or 1, slip=slip)

    orders = dict.fromkeys([everyone, (last, *everyone[:-1]), everyone[::-1]] if last else [])
    in_turn = {
        Sequential(order): f"The loop updates {names[order[0]]} before it takes the gradient for "
        f"{names[order[1]]}. Work out every gradient from the old values, and then update them all."
        for order in orders
    }
    yield from (having("sequential", sentence, slip=slip) for slip, sentence in in_turn.items())
    if 1 < len(model.data) <= _MOST_ROWS_ONE_BY_ONE:
        part = f"each {settings.batch} rows" if settings.batch else "each row"
        sentence = (
            f"The loop makes an update for {part}, in the data's order, and logs once a pass. "
            "That is stochastic descent, and no error if it is meant."
        )
        yield Change("by-row", sentence, partial(by_row, slip=None), cost=2.4)
        for slip, also in in_turn.items():
            yield Change("by-row", f"{sentence} {also}", partial(by_row, slip=slip), cost=4)
    if settings.optimizer == "gd":
        sentence = (
            "The gradients are never cleared, so they accumulate from step to step. "
            "Reset them to 0 before each step; in PyTorch, call zero_grad()."
        )
        # Dividing the running sum by n at each step leaves that share of it for the next.
        for kept, cost in ({1 / len(model.data): 2.6} | {1.0: 2}).items():
            piling = _setting("not-cleared", sentence, cost, optimizer="momentum", momentum=kept)
            yield piling._replace(is_option=False)
    if last and model.terms[-1] == "1":
        sentence = (
            f"The gradient for {names[0]} lacks its x: it is the same as that for {names[last]}. "
            "A slope's gradient is the sum of each error times its x."
        )
        yield having("missing-x", sentence, slip=WrongGradients((last,) * len(names)))
    reach = last if len(names) <= _MOST_PAIRED else 1
    for one, other in combinations(everyone, 2):
        if other - one <= reach:
            sources = tuple({one: other, other: one}.get(each, each) for each in everyone)
            sentence = f"The gradients for {names[one]} and {names[other]} are swapped."
            yield having("swapped", sentence, slip=WrongGradients(sources))
    for target, source in permutations(everyone, 2):
        to, of = names[target], names[source]
        for age in ("new", "old") if abs(target - source) <= reach else ():
            sentence = (
                f"The loop updates {to} from the {age} value of {of}: it has {to} = {of} − rate × "
                f"gradient, where it should have {to} = {to} − rate × gradient."
            )
            # A slip of copy and paste is mostly from the line above.
            cost = 2.1 if target == source + 1 else 2.5
            wrong = WrongParameter(target, source, age == "new")
            yield having("wrong-parameter", sentence, cost, slip=wrong)


def _of_method(true: Loop) -> Iterator[Change]:
    settings = true.settings
    if settings.gradient != "exact":
        yield _setting("gradient", "The loop's gradient is exact.", gradient="exact")
    for h in dict.fromkeys([settings.h, 1e-4, 1e-3, 1e-2]):
        if (settings.gradient, settings.h) != ("forward", h):
            sentence = f"The loop's gradient is a forward difference, with h = {h:g}."
            yield _setting(
                "gradient", sentence, 1.2 if h == settings.h else 2.6, gradient="forward", h=h
            )
    for name in OPTIMIZERS:
        if name != settings.optimizer and not OPTIMIZERS[name].guided:
            sentence = f"The loop uses {name}, not {settings.optimizer}."
            yield _setting("optimizer", sentence, 3.6, optimizer=name)
