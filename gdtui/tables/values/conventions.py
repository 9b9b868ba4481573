"""The decimal mark and the order of dates, each settled once a file from what its cells show."""

from collections.abc import Sequence
from dataclasses import field
from typing import NamedTuple

from gdtui.records import frozen_value
from gdtui.tables.values.cells import DATE_ORDERS, DECIMALS, date_text, read_cell
from gdtui.tables.values.columns import Evidence
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact


class Convention(NamedTuple):
    option: str
    values: tuple[str, str]
    meanings: tuple[str, str]

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")

    def question(self, problem: str, cell: str | None) -> InputError:
        meanings = list(self.meanings)
        if cell:
            meanings = [f"{meanings[way]}: {cell} is {_reading(cell, way)}" for way in (0, 1)]
        choices = dict(zip(self.values, meanings, strict=True))
        fixes = " or ".join(f"{self.flag} {value} ({text})" for value, text in choices.items())
        return InputError(problem, self.option, choices, fix=f"Give {fixes}.")


DECIMAL = Convention("decimal", DECIMALS, ("a decimal point", "a decimal comma"))
DATE_ORDER = Convention("date_order", DATE_ORDERS, ("day first", "month first"))


@frozen_value
class Settlement:
    way: int  # a position in the convention's values
    firm: bool = True  # False while a later cell could still decide otherwise
    doubts: dict[int, InputError] = field(default_factory=dict)  # by column
    notes: dict[int, str] = field(default_factory=dict)  # by column


def settle_decimal(
    columns: dict[int, Evidence], given: str | None, separator: str | None
) -> Settlement:
    way = int(separator == ";")
    unclear = {place: column.either for place, column in columns.items() if column.either}
    if given or not unclear or any(column.only for column in columns.values()):
        return _settle(DECIMAL, columns, given, usual=way)
    # No cell decides, but a file's separator shows the custom of whoever wrote it.
    if separator == ",":
        unclear = {place: cell for place, cell in unclear.items() if "," in cell}
    elif not all(
        DECIMALS[way] in cell and not _looks_grouped(cell, columns[place].unmarked)
        for place, cell in unclear.items()
    ):
        return _settle(DECIMAL, columns, None, usual=way)
    notes = {
        place: f"Read {cell} as {_reading(cell, way)}. "
        f"For {_reading(cell, 1 - way)}, give --decimal {DECIMALS[1 - way]}"
        for place, cell in unclear.items()
    }
    return Settlement(way, firm=not notes, notes=notes)


def settle_date_order(columns: dict[int, Evidence], given: str | None) -> Settlement:
    return _settle(DATE_ORDER, columns, given)


def _looks_grouped(cell: str, unmarked: float) -> bool:
    """Whether the column's whole numbers, such as 900, are nearer in size to 1000 than to 1.000."""
    first, second = read_cell(cell).values
    return first * second < unmarked * unmarked < 1000**2


def _settle(
    convention: Convention, columns: dict[int, Evidence], given: str | None, usual: int = 0
) -> Settlement:
    if given:
        if given not in convention.values:
            raise convention.question(f"{convention.flag} cannot be {given}.", None)
        return Settlement(convention.values.index(given))
    shown: Sequence[list[str]] = [
        [column.only[way] for column in columns.values() if way in column.only] for way in (0, 1)
    ]
    way = max((usual, 1 - usual), key=lambda way: len(shown[way]))
    doubts = {}
    for place, column in columns.items():
        if 1 - way in column.only:
            problem = f"The file has both {shown[way][0]} and {column.only[1 - way]}."
            doubts[place] = convention.question(problem, None)
        elif column.either and not column.only and bool(shown[0]) == bool(shown[1]):
            problem = f"{column.either} can be read in two ways."
            doubts[place] = convention.question(problem, column.either)
    return Settlement(way, firm=bool(shown[way]), doubts=doubts)


def _reading(text: str, way: int) -> str:
    cell = read_cell(text)
    return (date_text if cell.kind == "date" else exact)(cell.values[way])
