"""The fewest bytes that turn what the terminal shows into what Textual has drawn.

Textual itself resends every line of a widget that changed, with each colour spelled out anew.
"""

import re

from gdtui.tui.terminal.pens import BLANK, Pen, Shown, cells_in, for_a_space, switch

MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_WORTH_RETYPING = 4  # cells: a cursor move costs as many bytes
_UNKNOWN: Shown = ("\0", BLANK[1])


class Mirror:
    """The screen as it is wanted and as it is shown. `keeps_letters` lets names through ASCII."""

    def __init__(self, size: tuple[int, int], ascii_only: bool, keeps_letters: bool) -> None:
        self.size, self.ascii_only, self._keeps_letters = size, ascii_only, keeps_letters
        self._wanted: dict[int, list[Shown]] = {}
        self._shown: dict[int, list[Shown]] = {}
        self._pen: Pen | None = None

    def draw(self, frame: str) -> None:
        """Take in cursor moves, each followed by styled text. What falls outside is cut off."""
        parts, (width, height) = MOVE.split(frame), self.size
        for row, column, styled in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            x, y = int(column) - 1, int(row) - 1
            cells = cells_in(styled, self.ascii_only, self._keeps_letters)
            if cells and x < width and y < height:
                if y not in self._wanted:
                    self._wanted[y] = [BLANK] * width
                _lay(self._wanted[y], x, cells)

    def forget(self) -> None:
        """The terminal may show anything now, so send all of it again."""
        self._shown = {}

    def forget_corner(self) -> None:
        """Something else has been written in the first cell."""
        if top := self._shown.get(0):
            top[0] = _UNKNOWN

    @property
    def is_behind(self) -> bool:
        return self._wanted != self._shown

    def catch_up(self) -> str:
        parts: list[str] = []
        self._pen = None
        for y, after in self._wanted.items():
            before = self._shown.get(y, [])
            if after != before:
                self._retype(parts, y, before, after)
                self._shown[y] = after[:]
        return "".join(parts) + "\x1b[m" if parts else ""

    def _retype(self, parts: list[str], y: int, before: list[Shown], after: list[Shown]) -> None:
        pairs = enumerate(zip(before, after, strict=False))
        changed = [x for x, (old, new) in pairs if old != new] if before else range(len(after))
        cursor = -1
        for x in changed:
            if not after[x][0]:  # the right half of a wide glyph, which was typed with the left
                continue
            if cursor < 0:
                parts.append(f"\x1b[{y + 1};{x + 1}H")
            elif x > cursor:
                gap = after[cursor:x] if x - cursor <= _WORTH_RETYPING else None
                if gap and all(glyph.isascii() and self._suits(glyph, pen) for glyph, pen in gap):
                    parts += [glyph for glyph, _ in gap]
                else:
                    parts.append(f"\x1b[{x - cursor}C")
            glyph, pen = after[x]
            if pen != self._pen and not self._suits(glyph, pen):
                parts.append(switch(self._pen, pen))
                self._pen = pen
            parts.append(glyph)
            cursor = x + 1 + (x + 1 < len(after) and not after[x + 1][0])

    def _suits(self, glyph: str, pen: Pen) -> bool:
        """A space shows only its background, so most pens will do for it."""
        held = self._pen
        return pen == held or (held is not None and glyph == " " and for_a_space(held) == pen)


def _lay(row: list[Shown], x: int, cells: list[Shown]) -> None:
    """Half of a wide glyph cannot be shown, so it becomes a space."""
    end, room = x + len(cells), len(row) - x
    if end > len(row):
        cells = [*cells[: room - 1], cells[room - 1] if cells[room][0] else BLANK]
    elif end < len(row) and not row[end][0]:
        row[end] = (" ", for_a_space(row[end][1]))
    if not row[x][0]:
        row[x - 1] = (" ", for_a_space(row[x][1]))
    row[x:end] = cells
