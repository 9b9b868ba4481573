"""The main block of like rows, among the titles, boxes and other tables of a file."""

import re
from collections import Counter
from collections.abc import Sequence

from gdtui.records import frozen_value
from gdtui.tables.structure.lines import cells_at, filled_width, is_comment, is_names, is_units
from gdtui.tables.structure.splitting import SPACES, Row
from gdtui.tables.values.cells import is_value, is_word, read_cell, tidy

_VOTERS = 150
_PLAIN_ROW = re.compile(r"-?\d+(?:\.\d+)?(?:\0-?\d+(?:\.\d+)?)*", re.A)


@frozen_value
class Shape:
    """What a table's rows of data have in common."""

    width: int
    filled: int  # the width less the separators that end every row
    valued: tuple[int, ...]  # the columns that mostly hold numbers or dates
    labelled: bool  # whether the first column could be R's or pandas' row labels
    separator: str | None  # a workbook has none

    def is_data(self, cells: Sequence[str]) -> bool:
        if cells[self.valued[-1] :] and _PLAIN_ROW.fullmatch("\0".join(cells)):
            return True  # The usual row is spared a test of each cell.
        chosen = cells_at(cells, self.valued)
        return 2 * sum(map(is_value, chosen)) > len(self.valued) and not any(map(is_word, chosen))

    def is_foreign(self, cells: Sequence[str]) -> bool:
        """Whether a row has another width, or words where the table has values."""
        return len(cells) != self.width or any(map(is_word, cells_at(cells, self.valued)))

    def starts_another(self, cells: Sequence[str], header: Sequence[str], apart: bool) -> bool:
        """Whether a row below some data is the header of another table."""
        if len(cells) != self.width or not is_names(cells) or is_same(cells, header):
            return False
        names = list(filter(is_word, cells_at(cells, self.valued)))
        shared = any(name and tidy(cell) == name for cell, name in zip(cells, header, strict=False))
        repeats = len(set(names)) < len(names) and not shared
        if not names or repeats or (is_units(cells) and not apart):
            return False
        # With no gap above it, a row of words could be a row of faulty data, or a remark.
        only_values = len(self.valued) == self.filled and self.separator != SPACES
        return apart or (len(names) == len(self.valued) and (shared or only_values))


def is_same(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Whether a row repeats the header, wherever its names stand."""
    return [name for cell in cells if (name := tidy(cell).strip("'"))] == [
        name.strip("'") for name in header if name
    ]


def shape_of(rows: Sequence[Row], separator: str | None) -> Shape | None:
    """The commonest form among the rows that hold a value, or None if none does."""
    body = []
    usual: Counter[tuple[int, int]] = Counter()
    # The first rows can show a count, and the last are past any title, however long.
    middle = rows[10:-10]
    voters = [*rows[:10], *middle[:: len(middle) // _VOTERS + 1], *rows[10:][-10:]]
    for row in voters:
        if values := [place for place, cell in enumerate(row.cells) if is_value(cell)]:
            body.append((row, values))
            # Weighed, so that a long list of export details does not outvote a short table.
            usual[len(row.cells), len(values)] += 4 if len(values) > 1 else 1
    if not body:
        return None
    width, most = max(usual, key=lambda form: (usual[form], -form[0]))
    body = [(row, at) for row, at in body if len(row.cells) == width and 2 * len(at) > most]
    votes = Counter(place for _, values in body for place in values)
    valued = sorted(place for place in votes if 2 * votes[place] > len(body)) or sorted(votes)
    alike = [row for row, _ in body]
    filled = max(filled_width(row.cells) for row in alike)
    return Shape(width, filled, tuple(valued), _is_labelled(alike, separator), separator)


def main_block(rows: Sequence[Row], shape: Shape) -> Sequence[Row]:
    """The rows of the largest table, with the lines above it that may name its columns."""
    starts, sizes = [0], [0]
    header: Sequence[str] = ()
    after_data = foreign = 0
    for index, row in enumerate(rows):
        cells = row.cells
        if is_comment(cells):
            continue
        apart = index > 0 and (row.line > rows[index - 1].line + 1 or index > after_data)
        if len(cells) == shape.width and shape.is_data(cells):
            above = rows[index - 1]
            after_box = foreign > 1 and not sizes[-1]
            if after_box and (row.line > above.line + 1 or is_comment(above.cells)):
                starts[-1], header = after_data, ()  # A box ends where the table starts.
            sizes[-1] += 1
            after_data = index + 1
        elif any(map(is_value, cells)) or not any(map(is_word, cells)):
            foreign = foreign + 1 if shape.is_foreign(cells) else 0
            after_data = index + 1
        else:
            foreign = 0
            # A few rows with no header of their own are details above the real one.
            details = not header and sizes[-1] < min(len(rows) - index, 30) and _fills(cells, shape)
            if sizes[-1] and shape.starts_another(cells, header, apart or details):
                starts.append(after_data)
                sizes.append(0)
            if not sizes[-1] and is_names(cells) and not (header and is_units(cells)):
                header = tuple(map(tidy, cells))
    largest = sizes.index(max(sizes))
    return rows[starts[largest] : [*starts, len(rows)][largest + 1]]


def first_block(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows up to the first row of names that is set apart below some values."""
    seen = False
    for index, row in enumerate(rows):
        if seen and row.line > rows[index - 1].line + 1 and not any(map(is_value, row.cells)):
            return rows[:index]
        seen = seen or any(map(is_value, row.cells))
    return rows


def _fills(cells: Sequence[str], shape: Shape) -> bool:
    return all(map(is_word, cells_at(cells, shape.valued))) and shape.separator != SPACES


def _is_labelled(body: Sequence[Row], separator: str | None) -> bool:
    """Whether a header that is one name short leaves out the first column, and not the last."""
    labels = [row.cells[0].strip() for row in body]
    numbers = [label for label in labels if read_cell(label).kind == "number"]
    if len(set(labels)) < len(labels) or not all(map(str.isdigit, numbers)):
        return False
    if all(row.text.startswith('"') for row in body):
        return True  # R quotes its labels.
    spaced = separator in (SPACES, "\t")
    if any(is_word(row.cells[-1]) for row in body):
        return spaced and (not numbers or labels[:3] == ["1", "2", "3"])
    # Under x,y the row 1,2,5 is as likely to hold a decimal comma as a label.
    return separator != "," or any("." in cell for row in body for cell in row.cells[1:])
