"""How a file writes a column, kept so that a typed cell can be read in the same way."""

import json
from dataclasses import asdict, replace
from typing import Any

from gdtui.records import frozen_value
from gdtui.tables.table import Column
from gdtui.text.errors import InputError


@frozen_value
class Notation:
    decimal: str = "."
    grouped: bool = False  # whether the other mark stands between thousands
    unit: str = ""
    order: str = ""  # of day and month, where the file shows it
    digits: str = ""  # "serial", "compact" or "short" (YYMMDD), for dates written as numbers
    period: int = 0  # the hours after which the clock turns over, if it does

    def __str__(self) -> str:
        usual = asdict(Notation())
        unusual = {name: value for name, value in asdict(self).items() if value != usual[name]}
        return json.dumps(unusual, ensure_ascii=False) if unusual else ""

    @classmethod
    def of(cls, column: Column) -> "Notation":
        """The text may come from a lab, so whatever makes no sense in it is passed over."""
        try:
            given = dict(json.loads(column.notation or "{}"))
        except (ValueError, TypeError, RecursionError):
            return cls()
        usual = asdict(cls())
        return cls(
            **{name: given[name] for name in usual if type(given.get(name)) is type(usual[name])}
        )


def written(column: Column, **changes: Any) -> Column:
    return replace(column, notation=str(replace(Notation.of(column), **changes)))


def noted(column: Column, note: str) -> Column:
    return replace(column, notes=(*column.notes, note))


def doubted(column: Column, problem: str) -> Column:
    return replace(column, doubt=column.doubt or InputError(problem))
