"""What every dialog is."""

from abc import ABC, abstractmethod
from typing import ClassVar

from gdtui.tui.panes.common import Drawn

_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -10, "pagedown": 10}


class Dialog(ABC):
    """Esc closes any dialog. One whose action raises an InputError stays open, to be corrected."""

    hints: ClassVar[list[tuple[str, str]]]
    cursor = 0

    @abstractmethod
    def press(self, key: str) -> bool:
        """Return whether the dialog is finished."""

    @abstractmethod
    def draw(self, room: tuple[int, int]) -> Drawn:
        """At most that large."""

    def paste(self, text: str) -> None:
        for character in text.strip()[:4096]:
            self.press(character)

    def move(self, key: str, total: int) -> bool:
        if key in _MOVES and total:
            step = _MOVES[key]
            moved = self.cursor + step
            self.cursor = moved % total if abs(step) == 1 else min(max(moved, 0), total - 1)
        return key in _MOVES
