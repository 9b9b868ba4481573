"""A linear model's terms and their moments: lines, polynomials and several features alike."""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext

import numpy as np

from gdtui.core.data import MAX_PARAMETERS, Data, Floats, XValues
from gdtui.core.least_squares.moments import (
    BLOCK_ROWS,
    Block,
    Decimals,
    added,
    product_sums,
    shifted_powers,
)
from gdtui.core.least_squares.stretches import Summed, summed
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress
from gdtui.text.words import listed

MAX_DEGREE = 20
_SIZE_LIMIT = 150  # as a power of ten: squares and their sums must still fit in a float
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@frozen_value
class Term:
    """A power of one x column. Power 0 is the constant."""

    column: int
    power: int

    def label(self, name: str) -> str:
        if self.power < 2:
            return name if self.power else ""
        return name + str(self.power).translate(_SUPERSCRIPTS)


class Basis:
    """The terms go highest power first, and the constant last.

    Rows are worked in x − shift: in x itself, a polynomial on timestamps cancels every digit. That
    needs the constant even without an intercept, so `all_terms` and the matrices always have it.
    """

    def __init__(
        self, data: Data, degree: int, intercept: bool, progress: Progress, earlier: "Basis | None"
    ) -> None:
        _check_shape(data, degree, intercept)
        _check_sizes(data, degree)
        self.data, self.degree, self.intercept = data, degree, intercept
        powers = range(degree, 0, -1)
        slopes = [Term(column, power) for column in range(len(data.x)) for power in powers]
        self.all_terms = [*slopes, Term(0, 0)]
        self.terms = self.all_terms if intercept else slopes
        self.shifts = [_middle_value(x) for x in data.x]
        # Shifted sums depend on the shift, which an edit may move.
        self._is_shifted = degree > 1 or data.sigma is not None
        if earlier and (self._is_shifted or earlier._is_shifted):
            earlier = None
        self._summed: Summed = summed(
            data,
            lambda rows: added(product_sums(self._blocks(rows, progress))),
            earlier._summed if earlier else None,
        )
        with self.precisely():
            self.expansion = self._expansion()
            self.moments = self._moments()

    def precisely(self) -> AbstractContextManager[Context]:
        """Work in decimal digits enough to leave a float's worth after everything has cancelled."""
        digits = 100 + 40 * (self.degree - 1)
        return localcontext(Context(prec=digits, Emax=999_999, Emin=-999_999))

    def label(self, term: Term) -> str:
        return term.label(self.data.x_names[term.column])

    def order(self) -> list[int]:
        """Put the constant first, so that a constant column is the spare; then rising powers."""
        *slopes, constant = range(len(self.all_terms))
        if self.degree > 1:
            slopes.reverse()
        return [constant, *slopes] if self.intercept else slopes

    def rank(self) -> int | None:
        """Count the terms that a polynomial's x can decide, which rounding would hide."""
        return self.distinct_x() if self.degree > 1 else None

    def distinct_x(self) -> int:
        """Count only as far as the degree needs. Through the origin, x = 0 tells nothing."""
        seen: set[float] = set()
        for first in range(0, len(self.data), BLOCK_ROWS):
            seen.update(self.data.x[0][first : first + BLOCK_ROWS].tolist())
            if len(seen) > self.degree + 1:
                break
        return len(seen if self.intercept else seen - {0.0})

    def mean(self, term: int) -> Decimal:
        """Give the mean of a term by its place, or of y at −1."""
        with self.precisely():
            return Decimal(self.moments[term, -2] / self.moments[-2, -2])

    def covariance(self, first: int, second: int) -> Decimal:
        with self.precisely():
            moment = Decimal(self.moments[first, second])
            centred = moment - self.mean(first) * self.moments[second, -2]
            return Decimal(centred) if abs(centred) > abs(moment).scaleb(-70) else Decimal(0)

    def term_range(self, term: Term) -> tuple[Decimal, Decimal]:
        telling = list(self.data.x_ranges[term.column])
        if term.power % 2 == 0:
            telling.append(float(np.abs(self.data.x[term.column]).min()))
        values = [Decimal(value) ** term.power for value in telling]
        return min(values), max(values)

    def evaluate(self, coefficients: Floats, x: Sequence[XValues]) -> Floats:
        """Add up the shifted terms, times their coefficients, at each x."""
        total = np.full(np.shape(x[0]), coefficients[-1])
        by_column = coefficients[:-1].reshape(len(x), self.degree)
        for values, shift, own in zip(x, self.shifts, by_column, strict=True):
            shifted = np.subtract(values, shift)
            part = own[0] * shifted
            for coefficient in own[1:]:
                part = (part + coefficient) * shifted
            total += part
        return total

    def shifted_terms(self, x: Sequence[XValues]) -> Floats:
        """Work out (all terms, rows) at those x."""
        shifted = [np.subtract(values, shift) for values, shift in zip(x, self.shifts, strict=True)]
        return np.array([shifted[term.column] ** term.power for term in self.all_terms])

    def _expansion(self) -> Decimals:
        """Write term j, in row j, as a sum of shifted terms by the binomial theorem."""
        place = {term: index for index, term in enumerate(self.all_terms)}
        matrix = np.full((len(place), len(place)), Decimal(0))
        for term, row in place.items():
            factor = Decimal(1)
            for power in range(term.power, -1, -1):
                column = place[Term(term.column, power)] if power else -1
                matrix[row, column] = math.comb(term.power, power) * factor
                factor *= Decimal(self.shifts[term.column])
        return matrix

    def _moments(self) -> Decimals:
        """Take the mean product of each pair among all the terms and y, with y last."""
        sums = added(stretch.sums for stretch in self._summed.stretches)
        moments: Decimals = sums.rounded() / len(self.data)
        if self._is_shifted:
            moments[:-1] = self.expansion @ moments[:-1]
            moments[:, :-1] = moments[:, :-1] @ self.expansion.T
        return moments

    def _blocks(self, span: range, progress: Progress) -> Iterator[Block]:
        data = self.data
        for first in span[::BLOCK_ROWS]:
            progress("Summing the rows", first / len(data))
            rows = slice(first, min(first + BLOCK_ROWS, span.stop))
            columns = [np.asarray(x[rows], float) for x in data.x]
            if data.sigma is not None:
                # Shifted, the terms lose nothing that matters by being rounded in the division.
                table = np.vstack([self.shifted_terms(columns), data.y[rows]]) / data.sigma[rows]
                yield [(row,) for row in table]
                continue
            terms: Block = [(x,) for x in columns]
            if self.degree > 1:
                terms = shifted_powers(columns[0], self.shifts[0], self.degree)
            yield [*terms, (np.ones_like(data.y[rows]),), (data.y[rows],)]


def parameter_names(powers: Sequence[int]) -> tuple[str, ...]:
    if len(powers) <= 3:
        return tuple("abc"[: len(powers)])
    return tuple(f"a{place}" if power else "b" for place, power in enumerate(powers, 1))


def _middle_value(values: XValues) -> float:
    sample = np.sort(values[:: max(1, len(values) // 1000)])
    return float(sample[len(sample) // 2])


def _check_shape(data: Data, degree: int, intercept: bool) -> None:
    if degree > 1 and len(data.x) > 1:
        raise InputError(
            f"A degree of {degree} needs one x column, but there are {len(data.x)}: "
            f"{listed(data.x_names)}.",
            fix="Choose one with -x.",
        )
    if (needed := len(data.x) + intercept) > MAX_PARAMETERS:
        raise InputError(
            f"This model has {needed:,} parameters; the limit is {MAX_PARAMETERS}.",
            fix="Choose fewer columns with -x.",
        )


def _check_sizes(data: Data, degree: int) -> None:
    _check_size(data.y_name, data.y_range)
    if data.sigma is not None:
        _check_size("y over σ", (0, float(abs(data.in_sigmas(data.y)).max())))
    for name, (low, high) in zip(data.x_names, data.x_ranges, strict=True):
        _check_size(Term(0, degree).label(name), (low, high), degree)
        if degree > 1 and high - low < 1:
            _check_size(Term(0, degree).label(f"(the spread of {name})"), (0, high - low), degree)


def _check_size(name: str, bounds: tuple[float, float], power: int = 1) -> None:
    largest = max(map(abs, bounds))
    size = power * math.log10(largest) if largest else 0
    if abs(size) > _SIZE_LIMIT:
        side, limit = ("large", _SIZE_LIMIT) if size > 0 else ("small", -_SIZE_LIMIT)
        raise InputError(
            f"{name} is too {side} to square: its largest size is about 1e{round(size)}, "
            f"and the limit is 1e{limit}. Give it in other units."
        )
