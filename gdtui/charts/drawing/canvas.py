"""A grid of terminal cells. Inks and papers are roles, which a palette turns into colours."""

from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, split_graphemes

Size = tuple[int, int]
Cell = tuple[str, str, str]
"""A glyph, its ink and its paper. A wide glyph is followed by a cell with an empty one."""
Span = tuple[str, str, str]
"""Some text, its ink and its paper."""

BLANK: Cell = (" ", "text", "")


class Canvas:
    """Rows of cells to write on. Whatever falls outside is cut off."""

    def __init__(self, width: int, height: int, rows: list[list[Cell]] | None = None) -> None:
        self.width, self.height = max(width, 0), max(height, 0)
        self.rows = rows or [[BLANK] * self.width for _ in range(self.height)]

    def copy(self) -> "Canvas":
        return Canvas(self.width, self.height, [row[:] for row in self.rows])

    def write(self, x: int, y: int, text: str, ink: str = "text", paper: str = "") -> int:
        """Write the text, and return the column after it."""
        return self.lay(x, y, cells_of(text, ink, paper))

    def write_spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for span in spans:
            x = self.write(x, y, *span)
        return x

    def lay(self, x: int, y: int, cells: list[Cell]) -> int:
        end = x + len(cells)
        if not (0 <= y < self.height and 0 <= x < self.width and cells):
            return end
        row = self.rows[y]
        # Half of a wide glyph cannot be shown.
        if end > self.width:
            cut_through = not cells[self.width - x][0]
            cells = [
                *cells[: self.width - x - 1],
                BLANK if cut_through else cells[self.width - x - 1],
            ]
        elif end < self.width and not row[end][0]:
            row[end] = (" ", *row[end][1:])
        if not row[x][0]:
            row[x - 1] = (" ", *row[x][1:])
        row[x : x + len(cells)] = cells
        return end

    def stamp(self, x: int, y: int, glyph: str, ink: str) -> None:
        """Put one narrow glyph on the paper that is already there."""
        row = self.rows[y]
        under, _, paper = row[x]
        if under and (x + 1 == self.width or row[x + 1][0]):
            row[x] = (glyph, ink, paper)
        else:
            self.lay(x, y, [(glyph, ink, paper)])

    def text(self) -> str:
        return "\n".join("".join(cell[0] for cell in row) for row in self.rows)


@lru_cache(maxsize=4096)
def cells_of(text: str, ink: str, paper: str) -> list[Cell]:
    if text.isascii():
        return [(glyph, ink, paper) for glyph in text]
    cells: list[Cell] = []
    for begin, end, width in split_graphemes(text)[0]:
        cells += [(text[begin:end], ink, paper), ("", ink, paper)][:width]
    return cells


def clipped(text: str, width: int) -> str:
    """Return the text, cut short with an ellipsis where it is too long."""
    if cell_len(text) <= width:
        return text
    if width < 1:
        return ""
    cells = cells_of(text, "", "")
    kept = width - 1 if cells[width - 1][0] else width - 2
    return "".join(cell[0] for cell in cells[:kept]) + "…"


def to_left(text: str, width: int) -> str:
    text = clipped(text, width)
    return text + " " * (width - cell_len(text))


def to_right(text: str, width: int) -> str:
    text = clipped(text, width)
    return " " * (width - cell_len(text)) + text


def spans_width(spans: Iterable[Span]) -> int:
    return sum(cell_len(span[0]) for span in spans)
