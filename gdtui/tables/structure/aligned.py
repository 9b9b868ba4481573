"""Text whose columns are lined up with spaces, so that a cell may hold a space or be empty."""

import re
from collections.abc import Sequence
from itertools import groupby

from gdtui.tables.structure.lines import is_comment
from gdtui.tables.structure.splitting import Row
from gdtui.tables.values.cells import is_value, is_word

Span = tuple[int, int]  # a column's first character, and the one after its last

_WORD = re.compile(r"\S+")
_INNER_SPACE = re.compile(r"(?<=\S) (?=\S)")
_PADDING = re.compile(r"\s\s")


def find_spans(rows: Sequence[Row]) -> tuple[Span, ...]:
    """Where the columns stand. There are none if the rows do not line up."""
    rows = [row for row in rows if not is_comment(row.cells) and "#" not in row.cells]
    runs = groupby(range(len(rows)), lambda index: any(map(is_value, rows[index].cells)))
    longest = max((list(run) for valued, run in runs if valued), key=len, default=[])
    body = [rows[index] for index in longest]
    if len(body) < 2 or any('"' in row.text for row in body):
        return ()
    header = rows[longest[0] - 1] if longest[0] else None
    if header and header.cells[0].endswith(":"):
        header = None  # A caption such as Data: stands over no column.
    lines = [header, *body] if header else body
    # Where little is padded, cells of one length line up by chance.
    if 4 * sum(bool(_PADDING.search(row.text.rstrip())) for row in lines) < len(lines):
        return ()
    widths = {len(row.cells) for row in body}
    if len({len(row.cells) for row in lines}) == 1:
        spans = _spans(lines)
        # Only row labels may lack a name, so any other gap shows that the header has slipped.
        is_named = not header or all(cut(header, spans).cells[1:])
        return spans if len(spans) in widths and is_named else ()
    if header and _keeps_values(spans := _under_names(_spans(lines), header, body), body):
        return spans
    return spans if len(widths) > 1 and _keeps_values(spans := _spans(body), body) else ()


def cut(row: Row, spans: Sequence[Span]) -> Row:
    """The row with one cell a span. A row that does not line up comes back as it is."""
    if not row.cells or is_comment(row.cells) or row.cells[0].endswith(":"):
        return row
    cells: list[list[str]] = [[] for _ in spans]
    for word in _WORD.finditer(row.text.expandtabs()):
        places = [i for i, span in enumerate(spans) if _overlap(span, word.span())]
        if len(places) != 1:
            return row
        cells[places[0]].append(word[0])
    if not any(cells) or any(len(words) > 1 and all(map(is_value, words)) for words in cells):
        return row
    return Row(row.line, [" ".join(words) for words in cells], row.text)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _spans(rows: Sequence[Row]) -> tuple[Span, ...]:
    """The stretches between the gutters that are blank in every row."""
    spans: list[Span] = []
    words = {word.span() for row in rows for word in _WORD.finditer(row.text.expandtabs())}
    for start, end in sorted(words):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return tuple(spans)


def _under_names(spans: Sequence[Span], header: Row, body: Sequence[Row]) -> tuple[Span, ...]:
    """Joins the spans that one space parts, until each has both a name and cells."""
    names, filled = _spans([header]), _spans(body)
    texts = (row.text.expandtabs() for row in (header, *body))
    later_words = {space.end() for text in texts for space in _INNER_SPACE.finditer(text)}

    def has(span: Span, others: Sequence[Span]) -> bool:
        return any(_overlap(span, other) for other in others)

    def is_whole(span: Span) -> bool:
        # Row labels, in the first column, need no name.
        return has(span, filled) and (has(span, names) or span[0] == spans[0][0])

    joined: list[Span] = []
    for span in spans:
        if joined and span[0] in later_words and not all(map(is_whole, (joined[-1], span))):
            span = (joined.pop()[0], span[1])
        joined.append(span)
    return tuple(joined) if all(map(is_whole, joined)) else ()


def _keeps_values(spans: Sequence[Span], body: Sequence[Row]) -> bool:
    """Whether the spans leave each number a cell of its own, as they do if the rows line up."""
    rows = [cut(row, spans).cells for row in body]
    if len(spans) < 2 or any(len(cells) != len(spans) for cells in rows):
        return False
    if _usual_values(rows) < _usual_values([row.cells for row in body]):
        return False
    # A number at the start of several words has run into the column beside it.
    joined = [cell.split() for cells in rows for cell in cells if " " in cell and is_word(cell)]
    return 2 * sum(is_value(words[0]) for words in joined) <= len(joined)


def _usual_values(rows: Sequence[Sequence[str]]) -> int:
    """The median number of values in a row."""
    return sorted(sum(map(is_value, cells)) for cells in rows)[(len(rows) - 1) // 2]
