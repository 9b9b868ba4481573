"""Which part of a table is in view, and how its columns and notes share the room."""

from collections.abc import Iterable

from rich.cells import cell_len

from gdtui.charts.drawing.canvas import Span

_INDENT = "    "
_WIDE, _WIDEST = 14, 18  # cells for six digits, and for ten
_ROOM_FOR_WIDEST = 60  # Only a zoomed pane has this much.


def scrolled(cursor: int, total: int, room: int) -> range:
    """Choose the part of a list to show, with the cursor near the middle."""
    first = max(min(cursor - room // 2, total - room), 0)
    return range(first, min(first + max(room, 0), total))


def side_by_side(cursor: int, total: int, room: int, least: int) -> tuple[range, int]:
    """Give the columns that fit around the cursor's, and the width of each."""
    shown = scrolled(cursor, total, max(room // least, 1))
    return shown, min(max(room // len(shown), 1), _widest(room))


def shared(room: int, headings: list[str], least: int, favourite: int = -1) -> list[int]:
    """Give each column the least width, then enough for its heading, then an even share."""
    widths = [min(least, max(room // len(headings), 1))] * len(headings)
    for place in sorted(range(len(headings)), key=lambda place: cell_len(headings[place])):
        wanted = min(cell_len(headings[place]) + 1, 2 * _WIDE)
        if 0 < wanted - widths[place] <= room - sum(widths):
            widths[place] = wanted
    turns = (favourite, *reversed(range(len(widths))))
    while sum(widths) < room and min(widths) < _widest(room):
        widths[min(turns, key=widths.__getitem__)] += 1
    return widths


def _widest(room: int) -> int:
    return _WIDEST if room >= _ROOM_FOR_WIDEST else _WIDE


def packed(phrases: Iterable[str], width: int) -> list[str]:
    """Put as many phrases on each line as fit."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and cell_len(joined := f"{lines[-1]}, {phrase}") <= width:
            lines[-1] = joined
        else:
            lines.append(phrase)
    return lines


def wrapped(line: str, width: int) -> list[str]:
    """Break a sum before a sign where it can, as print does."""
    lines = []
    while len(line) > width > 2 * len(_INDENT):
        cut = max(line.rfind(f" {sign} ", len(_INDENT) + 1, width + 3) for sign in "←=+−")
        cut = cut if cut > 0 else width
        lines.append(line[:cut])
        line = _INDENT + line[cut:].lstrip()
    return [*lines, line]


def more(shown: range, total: int, has_keys: bool, arrows: str = "←→") -> list[Span]:
    """Say so where parameters are out of view. The arrows reach them only in the focused pane."""
    text = f" · {len(shown)} of {total} {arrows if has_keys else 'shown'}"
    return [(text, "dim", "")] if len(shown) < total else []
