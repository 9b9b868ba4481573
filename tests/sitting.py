"""The real app without a terminal: keys in, and out the text that its bytes would show."""

import asyncio

import pyte
from textual import events
from textual.drivers.headless_driver import HeadlessDriver
from textual.geometry import Size

from gdtui.lab.opening import open_lab
from gdtui.tui.app import GdtuiApp
from gdtui.tui.gate import caught_up
from gdtui.tui.input_methods import key_event as character_event
from gdtui.tui.keys import BY_KEY
from gdtui.tui.session import Session

_NAMED = {*BY_KEY, "backspace", "ctrl+u", "ctrl+w", "ctrl+left"}


def key_event(key):
    """Make the event that Textual's parser gives for a character or a key's name."""
    key = " " if key == "space" else key
    return character_event(key) if len(key) == 1 else events.Key(key, None)


class Sitting:
    """The app's loop runs only while a method waits, so that tests read as plain steps."""

    def __init__(self, origin="game-time", size=(80, 24), **request):
        self.session = Session(open_lab(origin, request))
        self.app = app = GdtuiApp(self.session)
        self._screen = pyte.Screen(*size)
        self._stream, self._unread = pyte.Stream(self._screen), []
        app.output.link.delay = lambda now: 0
        unread = self._unread

        class Driver(HeadlessDriver):
            is_headless = False

            def start_application_mode(self):
                super().start_application_mode()
                app.output.connect(unread.append)

            def write(self, data):
                app.output.take(data)

        app.driver_class = Driver
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(app.run_async(size=size))
        self.wait()

    def close(self):
        if not self._loop.is_closed():
            if not self._task.done():
                self.send("ctrl+c")
            self._loop.run_until_complete(self._task)
            self._loop.run_until_complete(self._loop.shutdown_asyncgens())
            self._loop.run_until_complete(asyncio.sleep(0))
            self._loop.close()
            self.session.close()
            assert not self.app.return_code, "the app crashed"

    @property
    def has_ended(self):
        return self._task.done() or self.session.request == "quit"

    @property
    def lab(self):
        return self.session.lab

    @property
    def text(self):
        self.wait(until=lambda: self.has_ended or not getattr(self.app.screen, "is_busy", False))
        self._loop.run_until_complete(self._painted())
        self._stream.feed("".join(self._unread))
        self._unread.clear()
        rows = (self._screen.buffer[y] for y in range(self._screen.lines))
        columns = range(self._screen.columns)
        return "\n".join("".join(row[x].data for x in columns) for row in rows)

    def send(self, *keys):
        """Let keys or events arrive all at once, and wait for nothing."""
        for key in keys:
            self.app.gate.offer(key_event(key) if isinstance(key, str) else key)

    def press(self, keys):
        """Press keys given as names and text between spaces, and return the screen at the end."""
        for word in keys.split():
            for key in [word] if word in _NAMED else word:
                self.send(key)
                self.wait()
        return self.text

    def type(self, text):
        self.send(*text)
        return self.wait().text

    def paste(self, text):
        self.send(events.Paste(text))
        return self.wait().text

    def mouse(self, kind, x, y):
        self.send(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        return self.wait(until=lambda: not self.session.job)

    def click_at(self, x, y):
        return self.mouse(events.MouseDown, x, y).mouse(events.MouseUp, x, y).text

    def find(self, text):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if text in line)
        return line.index(text), y

    def click(self, text):
        self.click_at(*self.find(text))
        return self.wait().text

    def resize(self, *size):
        self._unread.clear()  # The app must draw it all again.
        self._screen.resize(size[1], size[0])
        self._loop.call_soon(self.app.post_message, events.Resize(Size(*size), Size(*size)))
        self._loop.run_until_complete(asyncio.sleep(0))
        return self.wait(lambda: self.has_ended or self.app.screen.size == size).text

    def wait(self, until=None):
        """Run the app until it has dealt with every key, and its work is done."""
        until = until or (lambda: not self.session.job and not self.session.playback.goal)
        self._loop.run_until_complete(asyncio.wait_for(self._idle(until), 60))
        return self

    async def _idle(self, until):
        while not self._task.done() and not (self.app.gate.is_idle and until()):
            await asyncio.sleep(0.0005)
        assert not self.app.return_code, "the app crashed"

    async def _painted(self):
        """A paint can call for another, as when the footer is made anew."""
        app = self.app
        for _ in range(2):
            if not self._task.done():
                nodes = [app, *app.screen.walk_children(with_self=True), app.main]
                await asyncio.gather(*map(caught_up, nodes))
                await caught_up(app.screen, painted=True)
