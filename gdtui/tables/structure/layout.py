"""Where the table stands among a file's first rows: its header, its width and its first row."""

from collections.abc import Sequence
from itertools import zip_longest

from gdtui.records import frozen_value
from gdtui.tables.structure.aligned import Span, cut, find_spans
from gdtui.tables.structure.blocks import Shape, first_block, main_block, shape_of
from gdtui.tables.structure.header import as_names, find_header, is_year, name_of, names_asked
from gdtui.tables.structure.lines import (
    cells_at,
    filled_width,
    is_blank,
    is_comment,
    is_labelled_data,
    is_names,
    is_stamped_like,
)
from gdtui.tables.structure.sequel import find_sequel
from gdtui.tables.structure.splitting import SPACES, Row
from gdtui.tables.structure.wrapping import check_one_line_a_record
from gdtui.tables.values.cells import is_value, is_word, tidy
from gdtui.text.errors import InputError
from gdtui.text.words import count

MAX_COLUMNS = 10_000


@frozen_value
class Layout:
    header: tuple[str, ...] | None
    width: int
    filled: int  # the width less the separators that end every row
    valued: tuple[int, ...]  # the columns that mostly hold numbers or dates
    start: int  # the first line that may hold data
    notes: tuple[str, ...]
    spans: tuple[Span, ...] = ()  # where the columns of aligned text stand
    titles: tuple[Sequence[str], ...] = ()  # the rows above the header
    end: int | None = None  # the line on which a table with no header of words follows


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"The table has {width:,} columns, past the limit of {MAX_COLUMNS:,}. "
            "Keep only those that you need."
        )


def turned(rows: Sequence[Row], wanted: Sequence[str]) -> list[Row] | None:
    """The table that a few long lines stand for, if each is a name and then values."""
    lines = [row.cells for row in rows if not is_blank(row.cells) and not is_comment(row.cells)]
    while lines and sum(bool(cell.strip()) for cell in lines[0]) == 1:
        lines.pop(0)
    if len(lines) < 2 or any(filled_width(cells) <= len(lines) + 1 for cells in lines):
        return None
    if any(is_comment(row.cells) and len(row.cells) == len(lines[0]) for row in rows):
        return None  # The comment names the columns as they stand.
    margin = min(next(i for i, cell in enumerate(cells) if cell.strip()) for cells in lines)
    lines = [cells[margin:] for cells in lines]
    if not lines[0][0].strip() and all(map(is_year, lines[0][1:])):
        lines[0] = ["year", *lines[0][1:]]
    for name, *values in lines:
        if not is_word(name) or sum(map(is_value, values)) <= 2 * sum(map(is_word, values)):
            return None
    if names_asked(wanted, len(lines[0])) & {tidy(cell).casefold() for cell in lines[0][1:]}:
        return None
    return [Row(i, cells) for i, cells in enumerate(zip_longest(*lines, fillvalue=""), margin + 1)]


def find_layout(
    rows: Sequence[Row], separator: str | None, header_line: int | None, wanted: Sequence[str]
) -> Layout | None:
    """The main table, unless `header_line` or the wanted names point to another.

    There is none where the rows hold no number. Rows from a workbook have no separator.
    """
    check_width(
        max((filled_width(row.cells) for row in rows if row.cells[MAX_COLUMNS:]), default=0)
    )
    rows = [row for row in rows if not is_blank(row.cells)]
    if separator == SPACES:
        rows = list(map(_without_comment, rows))
    if header_line is None:
        check_one_line_a_record(rows)
    layout = _layout(rows, separator, header_line, wanted)
    if not layout or header_line is not None:
        return layout
    asked = names_asked(wanted, layout.width)

    def has_asked(cells: Sequence[str]) -> bool:
        return asked <= {name_of(cell).casefold() for cell in cells}

    if has_asked(layout.header or ()):
        return layout
    headers = (row.line for row in rows if has_asked(row.cells) and is_names(row.cells))
    line = next(headers, None)
    return (line and _layout(rows, separator, line, wanted)) or layout


def _without_comment(row: Row) -> Row:
    """A row of values less the comment that ends it."""
    cells = row.cells
    if "#" not in cells[1:] or not all(map(is_value, cells[: cells.index("#", 1)])):
        return row
    return Row(row.line, cells[: cells.index("#", 1)], row.text.partition("#")[0])


def _layout(
    rows: Sequence[Row], separator: str | None, header_line: int | None, wanted: Sequence[str]
) -> Layout | None:
    block = rows
    if header_line:
        block = first_block([row for row in rows if row.line >= header_line])
    spans = find_spans(block) if separator == SPACES else ()
    if spans:
        block = [cut(row, spans) for row in block]
    if header_line is None and (rough := _body(block, separator)):
        block = main_block(block, rough[1])
    if not (found := _body([row for row in block if row.line > (header_line or 0)], separator)):
        return None
    body, shape = found
    first = _first_data(body, shape)
    # These may yet be details above the header, so they have no say in finding it.
    early = {
        row.line
        for row in block
        if row.line < first.line
        and is_comment(row.cells)
        and is_labelled_data(row.cells, shape.width, shape.valued)
    }
    if header_line is None:
        header = find_header([row for row in block if row.line not in early], first, shape, wanted)
    else:
        header = next((as_names(row, shape) for row in block if row.line == header_line), None)
        if header_line and not header:
            raise InputError(f"Line {header_line:,} is empty, so it cannot be the header.")
    top = header.line if header else 0

    def may_be_data(row: Row) -> bool:
        if row.line >= first.line or row.line in early:
            return True
        stamped = not is_comment(row.cells) and is_stamped_like(row.cells, first.cells)
        return stamped or _is_partial(row.cells, shape, top > 0)

    below = [row for row in block if row.line > top]
    # With no header to mark the table's top, only the lines that touch its first row can be data.
    titled = [row.line for row in below if not (top or may_be_data(row) or is_comment(row.cells))]
    floor = max(titled, default=0)
    start = next((row.line for row in below if row.line > floor and may_be_data(row)), top + 1)
    notes = _notes(rows, header, start) if header_line is None else ()
    notes += _commented_out([row for row in block if top < row.line < start], shape)
    below = [row for row in below if row.line >= start]
    end, sequel_notes = find_sequel(below, header.cells if header else (), shape)
    notes += sequel_notes
    if not header:
        return Layout(None, shape.width, shape.filled, shape.valued, start, notes, spans, end=end)
    names = tuple(map(name_of, header.cells))
    if separator is None:
        names += ("",) * (shape.width - len(names))
    valued = tuple(place for place in shape.valued if place < len(names)) or (0,)
    titles = tuple(row.cells for row in rows if row.line < top and not is_comment(row.cells))
    filled = filled_width(names) if len(names) <= shape.width else shape.filled
    return Layout(names, len(names), filled, valued, start, notes, spans, titles, end)


def _body(rows: Sequence[Row], separator: str | None) -> tuple[Sequence[Row], Shape] | None:
    """The rows that may be data, and their shape."""
    uncommented = [row for row in rows if not is_comment(row.cells)]
    if shape := shape_of(uncommented, separator):
        return uncommented, shape
    # Where only the comments hold values, # starts the rows' labels.
    shape = shape_of([row for row in rows if row.cells[0][1:2].strip()], separator)
    return (rows, shape) if shape else None


def _first_data(body: Sequence[Row], shape: Shape) -> Row:
    def is_in_preamble(index: int) -> bool:
        """Whether a row stands alone among an instrument's lines of settings."""
        around = [row.cells for row in body[max(index - 1, 0) : index + 2 : 2]]
        foreign = all(len(cells) != shape.width and any(map(is_value, cells)) for cells in around)
        return 0 < index < len(body) / 4 and foreign

    alike = (
        row
        for index, row in enumerate(body)
        if len(row.cells) == shape.width and shape.is_data(row.cells) and not is_in_preamble(index)
    )
    return next(alike, None) or next(row for row in body if any(map(is_value, row.cells)))


def _is_partial(cells: Sequence[str], shape: Shape, headed: bool) -> bool:
    """Whether a row is data with gaps or faults, as against a title or a row of units."""
    if is_comment(cells):
        return False
    chosen = cells_at(cells, shape.valued)
    values = sum(map(is_value, chosen))
    if not headed and len(cells) != shape.width:
        captioned = shape.valued[0] == 0 and is_word(cells[0])
        return 2 * values > len(chosen) and not captioned and filled_width(cells) <= shape.width
    if len(cells) <= shape.valued[-1]:
        return values > 0
    # A dash is how a row of units says that a column has none.
    gaps = any(cell.strip() for cell in chosen) and any(cell.strip(" -") for cell in cells)
    return values > 0 or (gaps and not any(map(is_word, chosen)))


def _commented_out(rows: Sequence[Row], shape: Shape) -> tuple[str, ...]:
    """A note on the comments that would be data without their sign."""
    lines = [
        row.line
        for row in rows
        if is_comment(row.cells)
        and shape.is_data(as_names(row, shape).cells)
        and len(row.cells) == shape.width
    ]
    if not lines:
        return ()
    return (f"Passed over {count(len(lines), 'commented-out row')}, from line {lines[0]:,}.",)


def _notes(rows: Sequence[Row], header: Row | None, start: int) -> tuple[str, ...]:
    notes = []
    above = [row for row in rows if row.line < start and not is_comment(row.cells)]
    skipped = [row for row in above if not header or row.line != header.line]
    lines = count(len(skipped), "line")
    if sum(sum(map(is_value, row.cells)) > 1 for row in skipped) > 1:
        notes.append(
            f"Read the largest table, from line {start:,}, and passed over {lines} above it. "
            "For a table among those, give --header."
        )
    elif skipped:
        notes.append(
            f"Passed over {lines} of titles or units above the data, from line {skipped[0].line:,}."
        )
    if header and any(map(is_value, header.cells)):
        notes.append(
            f"Took line {header.line:,} as the column names. If it is data, give --header 0."
        )
    return tuple(notes)
