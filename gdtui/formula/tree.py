"""A formula as a tree whose equal parts are one object."""

import re
from collections.abc import Iterable, Mapping
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from gdtui.records import frozen


@frozen
class Formula:
    """A number, a name, or an operation on other formulas.

    `kind` is "number", "name", "pi", one of + - * / ^, "negative", or a function's name. Formulas
    come from `apply`, `number` and `name`, which return the same object for the same formula. So
    comparing and hashing take no time, and a derivative shares the parts that it repeats.
    """

    kind: str
    operands: tuple["Formula", ...]
    value: float
    name: str
    uses: frozenset[str]

    def __repr__(self) -> str:
        if self.kind == "number":
            return repr(self.value)
        return self.name or f"<{self.kind} of {', '.join(names(self)) or 'numbers'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.kind, self.operands, self.value, self.name)


_known: WeakValueDictionary[tuple[object, ...], Formula] = WeakValueDictionary()
_lock = Lock()


def _shared(kind: str, operands: tuple[Formula, ...], value: float, name: str) -> Formula:
    key = (kind, value, name, *map(id, operands))
    with _lock:
        formula = _known.get(key)
        if formula is None:
            own = frozenset([name] if kind == "name" else [])
            uses = own.union(*(operand.uses for operand in operands))
            formula = _known[key] = Formula(kind, operands, value, name, uses)
    return formula


def apply(kind: str, *operands: Formula) -> Formula:
    return _shared(kind, operands, 0.0, "")


def number(value: float) -> Formula:
    """A number. A negative one is a minus sign on a positive one, as it is when typed."""
    if value < 0:
        return apply("negative", number(-value))
    return _shared("number", (), float(value) + 0.0, "")


def name(text: str) -> Formula:
    return _shared("name", (), 0.0, text)


ZERO, ONE, TWO = number(0), number(1), number(2)


def as_number(formula: Formula) -> float | None:
    """The value of a plain number, with or without a minus sign."""
    if formula.kind == "negative" and formula.operands[0].kind == "number":
        return -formula.operands[0].value
    return formula.value if formula.kind == "number" else None


def parts(*formulas: Formula, using: str | None = None) -> list[Formula]:
    """Each distinct part once, after its operands, or only the parts that use a given name.

    Every walk over a formula loops over this list, so no depth can overflow Python's stack.
    """
    done: dict[Formula, None] = {}
    waiting = [(formula, False) for formula in reversed(formulas)]
    while waiting:
        part, opened = waiting.pop()
        if opened:
            done[part] = None
        elif part not in done and (using is None or using in part.uses):
            waiting.append((part, True))
            waiting.extend((operand, False) for operand in reversed(part.operands))
    return list(done)


def names(formula: Formula) -> tuple[str, ...]:
    """The names of columns and parameters, in the order in which they are written."""
    return tuple(part.name for part in parts(formula) if part.kind == "name")


def natural_order(words: Iterable[str]) -> tuple[str, ...]:
    """Alphabetical order whatever the case, with b2 before b10."""

    def key(word: str) -> tuple[list[str | int], str]:
        pieces = re.split(r"(\d{1,100})", word.casefold())
        return [int(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)], word

    return tuple(sorted(words, key=key))


def parameters(formula: Formula, columns: Iterable[str] = ()) -> tuple[str, ...]:
    """The names that are not columns, in their natural order."""
    return natural_order(formula.uses.difference(columns))


def substitute(formula: Formula, replacements: Mapping[str, Formula | float]) -> Formula:
    """The formula with names replaced, all at once, and nothing simplified."""
    new: dict[Formula, Formula] = {}
    for part in parts(formula):
        if part.kind == "name" and part.name in replacements:
            given = replacements[part.name]
            new[part] = given if isinstance(given, Formula) else number(given)
        elif part.operands:
            new[part] = apply(part.kind, *(new[operand] for operand in part.operands))
        else:
            new[part] = part
    return new[formula]
