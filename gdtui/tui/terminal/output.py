"""What Textual writes, on its way to the terminal: frames are cut to their changes, and paced."""

import asyncio
import time
from collections.abc import Callable

from gdtui.report.glyphs import terminal_is_utf8
from gdtui.tui.terminal.link import Link
from gdtui.tui.terminal.mirror import MOVE, Mirror
from gdtui.tui.terminal.spinner import Spinner

_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h", "\x1b[?2026l"
_REPLACED = {
    "\x1b[?1003h": "\x1b[?1002h",  # drags only: reports of every movement would crowd the link
    "\x1b[?1003l": "\x1b[?1002l",
    "\x1b[?1015h": "",  # another form of mouse report
    "\x1b[?1004h": "",  # reports of the window's focus
    "\x1b[?2048$p": "",  # sizes in pixels, which some terminals give as 0
    "\x1b[?2026$p": "",  # a question whose late answer would land in the shell
}
# The kitty keyboard protocol turns the text of an input method into sequences, and the shape of the
# mouse's pointer would outlast the app.
_DROPPED = ("\x1b[>", "\x1b[<u", "\x1b]22;")


class Output:
    """While the link is behind, frames pile up in the mirror, and only the last is sent."""

    def __init__(self, text_cursor: Callable[[], tuple[int, int] | None]) -> None:
        self.link = Link()
        self._text_cursor = text_cursor
        self._mirror = Mirror((0, 0), False, True)
        self._send: Callable[[str], None] | None = None
        self._spinner = Spinner()
        self._retry: asyncio.TimerHandle | None = None
        self._cursor: tuple[int, int] | None = None

    def connect(self, send: Callable[[str], None] | None) -> None:
        """Send frames there from now on, or hold them back while the app has no terminal."""
        self._spinner.stop()
        self._send = send
        self._mirror.forget()

    def start_afresh(self, size: tuple[int, int], ascii_only: bool) -> None:
        """Forget the screen. The caller has Textual draw all of it again."""
        self._mirror = Mirror(size, ascii_only, keeps_letters=terminal_is_utf8())

    def take(self, data: str) -> str:
        """Deal with a frame. Return anything else, as it should be written."""
        if MOVE.match(data):
            self._mirror.draw(data)
            self.send_frame()
            return ""
        return "" if data.startswith(_DROPPED) else _REPLACED.get(data, data)

    def await_frame(self) -> None:
        """Any thread may call this."""
        if send := self._send:
            self._spinner.start(send)

    def answered(self) -> None:
        self.link.answered()
        self.send_frame()

    def send_frame(self) -> None:
        if self._spinner.stop():
            self._mirror.forget_corner()
        if self._retry:
            self._retry.cancel()
            self._retry = None
        cursor = self._text_cursor()
        if not self._send or not (self._mirror.is_behind or cursor != self._cursor):
            return
        if delay := self.link.delay(time.monotonic()):
            self._retry = asyncio.get_running_loop().call_later(delay, self.send_frame)
            return
        text, self._cursor = self._mirror.catch_up(), cursor
        if cursor:  # an input method draws there
            text += f"\x1b[{cursor[1] + 1};{cursor[0] + 1}H"
        if text:
            self._send(self.link.send(_BEGIN_FRAME + text + _END_FRAME))
