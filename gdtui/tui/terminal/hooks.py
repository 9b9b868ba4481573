"""Every use of Textual's private parts. pyproject.toml holds Textual at the version tested."""

import codecs
import time
from collections.abc import Callable
from typing import Any

from textual._compositor import LayoutUpdate
from textual.app import App
from textual.drivers import linux_driver
from textual.screen import Screen
from textual.strip import Strip
from textual.timer import Timer

from gdtui.tui.terminal.changes import Mirror
from gdtui.tui.terminal.link import Link


class ThriftyApp(App[None]):
    """Sends only the cells that changed, and drops frames while the link is behind.

    Textual itself resends every line that holds a change, with each colour spelled out anew.
    """

    def __init__(self, on_lost_terminal: Callable[[], None]) -> None:
        super().__init__(driver_class=_driver(on_lost_terminal), ansi_color=True)
        self.link, self._mirror = Link(), Mirror()
        self._frame: dict[int, Strip] = {}
        self._retry: Timer | None = None

    def forget_the_screen(self) -> None:
        self._mirror, self._frame = Mirror(), {}

    def send_frame(self) -> None:
        if self._retry:
            self._retry.stop()
            self._retry = None
        if not self._frame or not self._running or self._closed or not self._driver:
            return
        if delay := self.link.delay(time.monotonic()):
            self._retry = self.set_timer(delay, self.send_frame)
            return
        text, self._frame = self._mirror.catch_up(self._frame), {}
        if text:
            self._begin_update()
            self._driver.write(self.link.send(text))
            self._end_update()

    def _display(self, screen: Screen[Any], renderable: Any) -> None:
        if renderable is None or self._batch_count or self.is_headless:
            super()._display(screen, renderable)
            return
        if not isinstance(renderable, LayoutUpdate):
            renderable = screen._compositor.render_full_update()
        # A frame made for the size before a resize would be drawn over the edge.
        if renderable.region.size == self.size:
            rows = (list(strips) for strips in renderable.strips)
            self._frame = {
                y: row[0] if len(row) == 1 else Strip.join(row) for y, row in enumerate(rows)
            }
            self.send_frame()


def _driver(on_lost_terminal: Callable[[], None]) -> type[linux_driver.LinuxDriver]:
    class Decoder(codecs.getincrementaldecoder("utf-8")):  # type: ignore[misc]
        """Textual's own ends the app on a stray byte, and spins once the terminal is gone."""

        def decode(self, data: bytes, final: bool = False) -> str:
            if not data:
                raise OSError("end of input")
            self.errors = "ignore"
            return str(super().decode(data, final))

    class Driver(linux_driver.LinuxDriver):
        def run_input_thread(self) -> None:
            vars(linux_driver)["getincrementaldecoder"] = lambda encoding: Decoder
            try:
                super().run_input_thread()
            except OSError:
                on_lost_terminal()

        def _enable_mouse_support(self) -> None:
            # Clicks and the wheel only: reports of every movement would crowd the link.
            self.write("\x1b[?1000h\x1b[?1006h")

    return Driver
