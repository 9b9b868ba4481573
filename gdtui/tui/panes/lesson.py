"""The few lines of a lesson, above the panes."""

import re

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Static

from gdtui.tui.lesson_card import BACK_KEY, LESSON_KEY, Card

_WIDEST = 120
_SPACE_BETWEEN_WORDS = re.compile(r"(?<![=×−+/]) (?![=×−+/] )")


class LessonStrip(VerticalGroup):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Card | None, int] = (None, 0)
        self._heading, self._side = Static(id="step"), Static(id="whereabouts")
        self._text = Static(id="words")

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._heading, self._side)
        yield self._text

    def show(self, card: Card | None, width: int) -> None:
        if (card, width) == self._shown:
            return
        self._shown, self.display = (card, width), bool(card)
        if card:
            self._heading.update(Content.styled(card.heading, f"bold $ink-{card.ink}"))
            side = Content.styled(f" {card.whereabouts}", "$ink-dim")
            if card.left_behind:
                way_back = Content.styled(f"back to {card.left_behind}", "$ink-warn")
                side = _with_keys(f" `{BACK_KEY}` ") + way_back
            self._side.update(side + _with_keys(f"  `{LESSON_KEY}` {card.move}"))
            text, hint = (
                _wrapped(each, min(width - 2, _WIDEST)) for each in (card.text, card.hint)
            )
            self._text.update(_with_keys(text) + _with_keys(hint and f"\n{hint}", "$ink-warn"))


def _wrapped(text: str, width: int) -> str:
    """Keep each sum on one line. Text with few spaces, such as Japanese, is left to Textual."""
    lines, *words = _SPACE_BETWEEN_WORDS.split(text)
    if max(map(cell_len, [lines, *words])) > width * 2 // 3:
        return text
    for word in words:
        longer = f"{lines} {word}".rpartition("\n")[2].replace("`", "")
        lines += (" " if cell_len(longer) <= width else "\n") + word
    return lines


def _with_keys(text: str, style: str = "") -> Content:
    """Light up what is between backticks. Nothing else in the text is markup."""
    parts = enumerate(text.split("`"))
    return Content.assemble(*((part, "bold $ink-key" if at % 2 else style) for at, part in parts))
