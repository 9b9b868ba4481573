"""A goal: comparisons between formulas, joined by `and` and `or`. It is data, and is never run."""

import math
import operator
import re
from collections.abc import Callable

from gdtui.formula import Formula, evaluate, parse
from gdtui.lessons.facts import WORDS, Situation, is_setting, value_of
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.words import listed


def _equal(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=1e-9)


_SIGNS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": lambda left, right: not _equal(left, right),
    "<": operator.lt,
    ">": operator.gt,
    "=": _equal,
    "~": lambda left, right: abs(left - right) <= abs(right) / 100,
}
_OTHER_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "==": "="}
_SIGN = re.compile(f"({'|'.join([*_OTHER_SPELLINGS, *_SIGNS])})")


def amount(formula: Formula, now: Situation) -> float:
    """Work a formula out on the lab's numbers. It is NaN if the lab lacks one of them."""
    found = {name: value_of(name, now) for name in formula.uses}
    numbers = {name: [math.nan if isinstance(each, str) else each] for name, each in found.items()}
    return float(evaluate(formula, numbers)[0])


def read_amount(text: str) -> Formula:
    formula = parse(text.strip())
    if words := formula.uses & WORDS.keys():
        name = min(words)
        raise InputError(f"{name} is a word, not a number. Write {name} = {WORDS[name][0]}.")
    return formula


@frozen_value
class _Comparison:
    left: Formula
    sign: str
    right: Formula

    @property
    def names(self) -> frozenset[str]:
        return self.left.uses | self.right.uses

    def holds(self, now: Situation) -> bool:
        left, right = amount(self.left, now), amount(self.right, now)
        return not (math.isnan(left) or math.isnan(right)) and _SIGNS[self.sign](left, right)


@frozen_value
class _Match:
    name: str
    word: str
    wanted: bool

    @property
    def names(self) -> frozenset[str]:
        return frozenset([self.name])

    def holds(self, now: Situation) -> bool:
        if self.name == "chart":  # A large screen shows several.
            return (self.word in now.charts) == self.wanted
        found = value_of(self.name, now)
        return found in WORDS[self.name] and (found == self.word) == self.wanted


@frozen_value
class Goal:
    ways: tuple[tuple[_Comparison | _Match, ...], ...]  # All the parts of any one way must hold.

    @classmethod
    def read(cls, text: str) -> "Goal":
        ways = (re.split(r"\band\b", way) for way in re.split(r"\bor\b", text))
        return cls(tuple(tuple(map(_part, way)) for way in ways))

    @property
    def names(self) -> set[str]:
        return {name for way in self.ways for part in way for name in part.names}

    def is_met(self, now: Situation) -> bool:
        return any(all(part.holds(now) for part in way) for way in self.ways)

    def is_spoilt(self, start: Situation, now: Situation) -> bool:
        """Say whether every way to it needs a setting back that was right at the start."""
        return all(
            any(
                all(map(is_setting, part.names)) and part.holds(start) and not part.holds(now)
                for part in way
            )
            for way in self.ways
        )


def _part(text: str) -> _Comparison | _Match:
    pieces = [piece.strip() for piece in _SIGN.split(text)]
    if len(pieces) != 3:
        raise InputError(
            f"{text.strip()!r:.60} is not one comparison, such as best.loss < 15. "
            "Join several with and."
        )
    left, sign, right = pieces
    sign = _OTHER_SPELLINGS.get(sign, sign)
    if left in WORDS and sign in ("=", "!="):
        return _Match(left, word_among(WORDS[left], right), sign == "=")
    return _Comparison(read_amount(left), sign, read_amount(right))


def word_among(words: tuple[str, ...], typed: str) -> str:
    if not (word := next((word for word in words if word.lower() == typed.lower()), None)):
        raise InputError(f"{typed!r:.60} is not one of {listed(words)}.")
    return word
