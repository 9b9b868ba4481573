"""The app without a terminal: keys in, the screen's text out."""

from gdtui.lab.opening import open_lab
from gdtui.tui.controller import Controller
from gdtui.tui.keys import BY_KEY
from gdtui.tui.screen import compose
from gdtui.tui.session import Session


class Sitting:
    def __init__(self, origin="game-time", size=(80, 24), **request):
        self.session = Session(open_lab(origin, request))
        self.controller = Controller(self.session)
        self.controller.resize(*size)

    @property
    def lab(self):
        return self.session.lab

    @property
    def text(self):
        return compose(self.session).text()

    def press(self, keys):
        """Key names and text, separated by spaces. Return the screen once the work is done."""
        for word in keys.split():
            for key in [word] if word in BY_KEY or word in ("backspace", "ctrl+u") else word:
                self.controller.press(key)
                self.wait()
        return self.text

    def type(self, text):
        for key in text:
            self.controller.press("space" if key == " " else key)
        return self.text

    def click(self, text, across=0):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if text in line)
        self.controller.click(line.index(text) + across, y)
        self.wait()
        return self.text

    def wait(self):
        while self.session.job or self.session.goal:
            if self.session.job:
                self.session.job.wait(30)
            self.controller.tick()
