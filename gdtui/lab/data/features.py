"""The x of a model: amounts, the 0/1 terms of categories, and their products."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice

import numpy as np

from gdtui.core.data import MAX_PARAMETERS, Derived, Floats, Numbers, XValues
from gdtui.core.least_squares.terms import Term
from gdtui.formula import Formula, evaluate
from gdtui.formula.tree import apply
from gdtui.records import frozen_value
from gdtui.text.errors import InputError

Cells = Mapping[str, Floats]
"""Some rows by column name, with dates counted from their origins."""


@frozen_value
class Feature:
    """One x of the model: an amount, which counts only where some categories have some values."""

    name: str
    amount: Formula | None
    levels: tuple[tuple[str, int], ...] = ()

    def of(self, cells: Cells) -> Numbers:
        matches = [cells[name] == level for name, level in self.levels]
        if self.amount is None:
            return np.asarray(reduce(np.logical_and, matches)).view(np.int8)
        amount = cells[self.amount.name] if self.amount.name else evaluate(self.amount, cells)
        return reduce(np.multiply, matches, amount)

    def column(self, cells: Cells, length: int) -> XValues:
        """A category's terms are many and quick to work out, so they are not kept."""
        if not self.levels:
            return self.of(cells)
        used = [*dict(self.levels), *(self.amount.uses if self.amount else ())]
        return Derived(length, lambda rows: self.of({name: cells[name][rows] for name in used}))


def products(features: Sequence[Feature], degree: int) -> list[Feature]:
    """Make every product of up to so many of them, the highest degree first."""
    found = (_product(each) for size in range(degree, 0, -1) for each in _choices(features, size))
    made = list(islice(found, MAX_PARAMETERS))
    if len(made) == MAX_PARAMETERS:
        raise InputError(
            f"The products of {len(features)} x up to degree {degree} are past the limit of "
            f"{MAX_PARAMETERS} parameters. Choose a lower degree or fewer x."
        )
    return made


def _choices(features: Sequence[Feature], size: int) -> Iterator[tuple[Feature, ...]]:
    """A 0/1 term times itself is itself, and times another of its category is 0: skip those."""
    if not size:
        yield ()
        return
    for place, first in enumerate(features):
        taken = dict(first.levels).keys()
        rest = [each for each in features[place:] if taken.isdisjoint(dict(each.levels))]
        yield from ((first, *others) for others in _choices(rest, size - 1))


def _product(factors: tuple[Feature, ...]) -> Feature:
    if len(factors) == 1:
        return factors[0]
    labels = [Term(0, power).label(_bracketed(each)) for each, power in Counter(factors).items()]
    amounts = [each.amount for each in factors if each.amount]
    amount = reduce(lambda left, right: apply("*", left, right), amounts) if amounts else None
    return Feature("·".join(labels), amount, sum((each.levels for each in factors), ()))


def _bracketed(feature: Feature) -> str:
    is_worked_out = feature.amount and not feature.amount.name
    return f"({feature.name})" if is_worked_out else feature.name
