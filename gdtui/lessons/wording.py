"""A lesson's words, in which {a formula} stands for the learner's own number."""

import math
import re

from gdtui.formula import Formula, name
from gdtui.lessons.facts import WORDS, Situation, is_secret, value_of
from gdtui.lessons.goals import amount, read_amount
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.numbers import number

_DIGITS = 4
_UNKNOWN = "?"
_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")


@frozen_value
class Wording:
    pieces: tuple[str | Formula, ...] = ()

    @classmethod
    def read(cls, text: str) -> "Wording":
        return cls(tuple(map(_piece, _PIECE.findall(text))))

    @property
    def names(self) -> set[str]:
        return {name for piece in self.pieces if not isinstance(piece, str) for name in piece.uses}

    def filled(self, now: Situation) -> str:
        return "".join(each if isinstance(each, str) else _shown(each, now) for each in self.pieces)


def _piece(text: str) -> str | Formula:
    if text in ("{", "}"):
        raise InputError(f"A {text} has no partner. To show one, write {text}{text}.")
    if text in ("{{", "}}"):
        return text[0]
    if not text.startswith("{"):
        return text
    inside = text[1:-1].strip()
    return name(inside) if inside in WORDS else read_amount(inside)


def _shown(formula: Formula, now: Situation) -> str:
    if now.lab.blind and any(map(is_secret, formula.uses)):
        return _UNKNOWN
    if formula is name("answer"):
        return now.answer_text or _UNKNOWN
    if words := formula.uses & WORDS.keys():
        word = value_of(min(words), now)
        return word if word and isinstance(word, str) else _UNKNOWN
    value = amount(formula, now)
    if math.isnan(value):
        return _UNKNOWN
    return f"{value + 0.0:,.0f}" if 1000 <= abs(value) < 1e9 else number(value, _DIGITS)
