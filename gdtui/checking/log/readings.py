"""The ways to read a log: what each column is, and how many updates came before each row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdtui.checking.log.logs import MODEL_LINE, Log
from gdtui.checking.log.names import is_aside, is_loss, is_parameter, is_step, key_of, orders
from gdtui.checking.log.printed import Printed
from gdtui.core.data import Floats, Indices
from gdtui.core.descent.history import MAX_STEPS
from gdtui.core.models.model import Model
from gdtui.records import frozen
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.words import count, listed

_STRIDES = (*range(2, 10), *(n * 10**k for k in range(5) for n in (10, 15, 20, 25, 30, 40, 50)))
_SURELY_A_LOSS = re.compile("loss|cost|mse|sse|損失|^j$", re.I)
_SHORT_OF_FULL = 15  # decimal places that a float printed in full leaves off as zeros

Roles = dict[int, int | None]
"""From a column's place to its parameter, or to None for the loss."""


class Column(NamedTuple):
    title: str
    parameter: int | None  # None for the loss
    printed: Printed


@frozen
class Reading:
    columns: tuple[Column, ...]
    steps: Indices  # the updates made before each row
    counter: Indices | None  # the step column
    meanings: tuple[str, ...]  # of all the log's columns, as --columns takes them
    is_sure: bool  # Each column that is used has a name that leaves no doubt, or none at all.
    stride: int = 1  # where no step column tells it
    in_scaled_units: bool = False
    unread_loss: Column | None = None  # set aside, as no loss that is known

    @cached_property
    def parameters(self) -> list[Column]:
        return [column for column in self.columns if column.parameter is not None]

    @cached_property
    def loss(self) -> Column | None:
        return next((column for column in self.columns if column.parameter is None), None)

    def first(self, rows: int) -> "Reading":
        counter = None if self.counter is None else self.counter[:rows]
        return replace(self, steps=self.steps[:rows], counter=counter)

    def without_loss(self) -> "Reading":
        return replace(self, columns=tuple(self.parameters), unread_loss=self.loss)

    def spare_digits(self, unknowns: int) -> float:
        """Count the digits that are left to test a loop, once so many numbers are fitted."""
        # A loss follows from the parameters, so the two do not add up.
        groups = [self.parameters, [self.loss] if self.loss else []]
        digits = [np.concatenate([c.printed.information for c in each]) for each in groups if each]
        return max(float(np.sort(each)[::-1][unknowns:].sum()) for each in digits)


def readings(log: Log, model: Model, named: str | None, last_step: int | None) -> list[Reading]:
    """List the likeliest first. `named` says what each column is, as --columns does."""
    if named is None:
        ways = [(step, each) for step in _counters(log, model) for each in _roles(log, step, model)]
    else:
        ways = [_as_named(log, named, model)]
    if not ways:
        has = listed(log.titles) if all(log.titles) else count(len(log.titles), "column")
        raise InputError(
            f"{log.name} has {has}, but the parameters are {listed(model.names)}. "
            f"Give the loop's own data, and print lines such as: {MODEL_LINE}",
            fix=f"Or say what each number is, with - for one to pass over: "
            f"--columns {','.join(_example(log, model))}",
        )
    found = []
    tables = {step: _Table(log, step) for step in {step for step, _ in ways}}
    for step, roles in ways:
        counter, columns = tables[step].counter, tables[step].columns(roles)
        meanings = ["step" if place == step else "-" for place in range(len(log.titles))]
        for place, parameter in roles.items():
            meanings[place] = "loss" if parameter is None else model.names[parameter]
        titles = (column.title for column in columns if column.title not in ("", *model.names))
        is_sure = (
            bool(named)
            or len(roles) > len(model.names)
            or all(is_parameter(it) or _SURELY_A_LOSS.search(it) for it in titles)
        )
        if not named and len(roles) < len(model.names) and None not in roles.values():
            is_sure &= all(column.title for column in columns)
        for steps in _steps(counter, columns[0].printed.values, last_step):
            found.append(Reading(columns, steps, counter, tuple(meanings), is_sure))
    return found


def strided(plain: Sequence[Reading]) -> Iterator[Reading]:
    """Read a log without a step column as printed every so many steps."""
    layouts = {each.meanings: each for each in plain if each.counter is None}.values()
    for stride in _STRIDES:
        for reading in layouts:
            if 2 < len(reading.steps) <= min(MAX_STEPS // stride, 100_000):
                rows = stride * np.arange(len(reading.steps))
                start_then_first = np.append(0, rows[:-1] + 1)
                for steps in (rows, rows + stride, rows + 1, rows + stride - 1, start_then_first):
                    yield replace(reading, steps=steps, stride=stride)


def _steps(counter: Indices | None, values: Floats, last_step: int | None) -> Iterator[Indices]:
    rows = len(values)
    if counter is None and last_step is not None and rows <= 2:
        yield np.array([0, last_step][-rows:])
    elif counter is None:
        yield from (np.arange(rows) + first for first in (0, 1))
        if rows > 2 and values[0] == values[1]:  # The start was printed before the loop as well.
            yield np.append(0, np.arange(rows - 1))
    else:
        # A loop counts from 0 or from 1, and prints before its update or after.
        for shift in {-1: (1,), 0: (0, 1), 1: (0, -1)}.get(int(counter[0]), (0, 1, -1)):
            steps = counter + shift
            if list(counter[:2]) == [0, 0]:
                steps[0] = 0
            yield steps


def _counters(log: Log, model: Model) -> list[int | None]:
    if named := [p for p, it in enumerate(log.titles) if is_step(it) and it not in model.names]:
        # Of an epoch and a step, the step counts faster.
        return [max(named, key=lambda place: np.nan_to_num(np.ptp(log.cells[place][0])))]
    for place, (title, (values, *_)) in enumerate(zip(log.titles, log.cells, strict=True)):
        is_value = is_loss(title) or title in model.names or (is_parameter(title) and title != "k")
        counts = (values == np.floor(values)).all() and (np.diff(values) >= 0).all()
        if counts and -1 <= values[0] < values[-1] <= MAX_STEPS and not is_value:
            return [place] if any(log.titles) or len(values) > 3 else [place, None]
    first = log.cells[0][0]
    could_count = len(first) == 1 and not any(log.titles) and 0 < first[0] <= MAX_STEPS
    return [None, 0] if could_count and first[0].is_integer() else [None]


def _roles(log: Log, step: int | None, model: Model) -> Iterator[Roles]:
    size, own = len(model.names), {key_of(name) for name in (*model.names, *model.terms)}
    titles = {
        place: title
        for place, title in enumerate(log.titles)
        if place != step and (key_of(title) in own or not (is_step(title) or is_aside(title)))
    }
    # R begins each line with [1], and beside a header a column without a name numbers the rows.
    if titles.get(0) == "" and len(titles) > 1 and (log.cells[0][:2].T == (1, 0)).all():
        del titles[0]
    known = [p for p, title in titles.items() if is_parameter(title) or key_of(title) in own]
    losses = [p for p, title in titles.items() if is_loss(title) and p not in known]
    losses.sort(key=lambda place: key_of(titles[place]) not in ("loss", "cost"))
    rest = [place for place in titles if place not in losses]
    others = [place for place in rest if place not in known]
    choices: list[tuple[list[int], list[int]]] = []
    if len(rest) == size + 1 and not losses:
        choices += [([p for p in rest if p != loss], [loss]) for loss in others[-1:] + others[:1]]
    if len(rest) == size:
        choices.append((rest, losses[:1]))
    if len(known) <= size and (known or losses):
        choices.append((known, losses[:1]))
    if losses and not any(is_parameter(titles[place]) for place in rest):
        choices.append(([], losses[:1]))
    if len(rest) == 1 and not known and not losses:
        choices += [([], rest), (rest, [])] if size == 2 else [([], rest)]
    # A column that only may be the loss is no reason to doubt parameters that are right.
    choices += [
        (places, [])
        for places, loss in choices
        if len(places) == size and loss and not _SURELY_A_LOSS.search(titles[loss[0]])
    ]
    found: list[Roles] = []
    for places, loss in choices:
        for order in orders([titles[place] for place in places], model):
            roles = dict(zip(places, order, strict=True)) | dict.fromkeys(loss)
            if roles not in found:
                found.append(roles)
                yield roles


def _as_named(log: Log, named: str, model: Model) -> tuple[int | None, Roles]:
    names = [name.strip() for name in named.split(",")]
    used = [name for name in names if name != "-"]
    meanings: dict[str, int | None] = {"loss": None} | {n: j for j, n in enumerate(model.names)}
    roles = {place: meanings[name] for place, name in enumerate(names) if name in meanings}
    once_each = len(set(used)) == len(used) == len(roles) + ("step" in used)
    if len(names) != len(log.titles) or not roles or not once_each:
        raise InputError(
            f"columns: {log.name} has {count(len(log.titles), 'number')} a step. Name each as "
            f"step, loss, {listed(model.names)} or -, as in {','.join(_example(log, model))}"
        )
    return names.index("step") if "step" in names else None, roles


def _example(log: Log, model: Model) -> list[str]:
    names = ["step", *model.names, "loss"] if len(log.titles) > len(model.names) else ["loss"]
    return (names + ["-"] * len(log.titles))[: len(log.titles)]


class _Table:
    """A log's rows, once it is settled which column counts the steps."""

    def __init__(self, log: Log, step: int | None) -> None:
        self._titles, self._cells = log.titles, log.cells
        self.counter = None if step is None else _counted(log.cells[step][0], log.name)
        # Of lines for each row of the data, the last one of an epoch is where that epoch ends.
        if (counter := self.counter) is not None:
            ends = np.flatnonzero(np.diff(counter, append=-2))
            if 1 < len(ends) <= len(counter) / 2:
                self.counter, self._cells = counter[ends], [each[:, ends] for each in log.cells]
        self._printed: dict[tuple[int, int], Printed] = {}

    def columns(self, roles: Roles) -> tuple[Column, ...]:
        printed = {place: self._read(place, 0) for place in sorted(roles)}
        moving = {place for place in roles if np.ptp(self._cells[place][0]) != 0}
        in_full = bool(moving) and all(printed[place].in_full for place in moving)
        for place in roles.keys() - moving:
            # A column that stays at 0.0 has no digits of its own to show how it was printed,
            # and one that stays at a bare 0 was not rounded.
            if in_full or not self._cells[place].any():
                printed[place] = self._read(place, _SHORT_OF_FULL)
        return tuple(Column(self._titles[at], roles[at], each) for at, each in printed.items())

    def _read(self, place: int, more_places: int) -> Printed:
        if (key := (place, more_places)) not in self._printed:
            values, places, scientific = self._cells[place]
            self._printed[key] = Printed.of(values, places - more_places, scientific > 0)
        return self._printed[key]


def _counted(values: Floats, name: str) -> Indices:
    steps = np.append(np.nan_to_num(values[0]), values[1:])  # The first may be called "start".
    if (wrong := (steps != np.floor(steps)) | (steps < -1)).any():
        raise InputError(
            f"{name} has a step in row {wrong.argmax() + 1:,} that is not a whole number "
            "from 0 up. Mend that row."
        )
    if steps.max() > MAX_STEPS:
        raise InputError(f"{name} goes past the limit of {MAX_STEPS:,} steps.")
    if (back := np.diff(steps) < 0).any():
        before, after = (number(step) for step in steps[back.argmax() :][:2])
        raise InputError(
            f"{name} is out of order: step {after} follows step {before}. Keep one run."
        )
    return steps.astype(np.intp)
