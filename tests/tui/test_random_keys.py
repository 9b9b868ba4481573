"""No sequence of keys, clicks and sizes may crash the app or leave it blank.

GDTUI_RANDOM_KEYS sets how many keys are pressed in all, and GDTUI_RANDOM_SEED which.
"""

import os
import random

import numpy as np
import pytest
from textual import events

from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.source import empty_source
from gdtui.lessons.catalogue import built_in
from gdtui.tui.keys import BY_KEY


def table(header, *columns):
    rows = (",".join(map(repr, row)) for row in np.column_stack(columns).tolist())
    return "\n".join([header, *rows]).encode()


_noise = np.random.default_rng(0).standard_normal((130, 100))
_ramp = np.arange(1.0, 9.0)
AWKWARD = {
    "one row": b"x,y\n3,7\n",
    "constant column": table("k,x,y", 0 * _ramp + 5, _ramp, _ramp**2),
    "constant y": table("x,y", _ramp, 0 * _ramp),
    "exact fit": table("x,y", _ramp, 3 * _ramp),
    "1e140": table("x,y", 1e140 * _ramp, 1e140 * _noise[:8, 0]),
    "1e-140": table("x,y", 1e-140 * _ramp, 1e140 * _noise[:8, 0]),
    "timestamps": table("t,y", 1.79e9 + _ramp / 10, _noise[:8, 0]),
    "100 parameters": table(",".join(f"c{j}" for j in range(100)), _noise),
    "many rows": table("x,y", _noise.reshape(-1, 2)),
    "untidy": "日付,場所 [/s],=広さ,家賃\n2026-01-30,東,1,5\n2026-02-03,西,,6\n"
    "2026-02-20,東,4,7\n2026-03-15,西,3,12\n".encode(),
}
DATA = {name: (origin, {}) for name, origin in ({n: n for n in EXAMPLES} | AWKWARD).items()}
DATA |= {
    "formula": ("houses", {"model": "log(price) = a*area^p + b*rooms"}),
    "error bars": ("game-time", {"model": "power", "x": ["time"], "sigma": "sqrt(time)"}),
    "one parameter": (empty_source("function"), {"function": "sqrt(a) + 1/a"}),
    "no optimum": (empty_source("function"), {"function": "a^2 - b^2 + exp(c)"}),
}
LESSONS = {f"lesson {name}": name for name in built_in()}
DATA |= dict.fromkeys(LESSONS, ("game-time", {}))
KEYS = [key for key in BY_KEY if key not in ("q", "ctrl+c", "ctrl+z")]
KEYS += [*"0123456789.vvvnnn>>é日ｎー", "backspace", *["enter", "escape", "tab", "right"] * 5]
WORDS = ["1e300", "-1e150", "1e-320", "0", "0.5", "nan", "1e9", "30", "x,y\n1,2\n2,5\n3,4"]
FORMULAS = ["a*exp(-b*x)+c", "a/(x-b)", "a*log(x-b)", "a*b*x", "log(y)=a*x", "a*(x", "a^2+b", "a"]
# Chance alone would seldom get to the end of a dialog.
PHRASES = [
    *(["c", "tab", "f", "tab", "ctrl+u", *formula, "enter"] for formula in FORMULAS),
    *(["c", "tab", "f", "f", "tab", *function, "enter"] for function in FORMULAS[-3:]),
    *(["c", "tab", "c", "tab", letter, "enter"] for letter in "gplsw"),
    *([",", "left", *["down", "left"] * rows, "enter"] for rows in (0, 1, 2)),
]
SIZES = [(80, 24), (160, 48), (120, 36), (40, 12), (100, 30), (79, 24), (20, 8), (9, 6), (1, 1)]


@pytest.mark.parametrize("name", DATA)
def test_random_keys(sit, name):
    chance = random.Random(name + os.environ.get("GDTUI_RANDOM_SEED", ""))
    presses = int(os.environ.get("GDTUI_RANDOM_KEYS", 320)) // len(DATA)
    app, lately = None, []
    for press in range(presses):
        # Random keys soon open other data, and may find Quit in the palette or the footer.
        if press % 500 == 0 or app.has_ended:
            if app:
                app.close()
            origin, request = DATA[name]
            app = sit(origin, blind=chance.random() < 0.15, **request)
            if name in LESSONS:
                app.press(f"> {LESSONS[name]} enter")
                assert app.lab.lesson
        roll, size = chance.random(), app.session.view.size
        if roll < 0.04:
            app.resize(*chance.choice(SIZES))
        elif roll < 0.08:
            app.click_at(*map(chance.randrange, size))
        elif roll < 0.1:
            wheel = chance.choice((events.MouseScrollUp, events.MouseScrollDown))
            app.mouse(wheel, *map(chance.randrange, size))
        elif roll < 0.14:
            word = chance.choice(WORDS)
            app.send(events.Paste(word if chance.random() < 0.2 else word.split()[0]))
        elif roll < 0.17:
            app.send("escape", *chance.choice(PHRASES))
        app.send(key := chance.choice(KEYS))
        lately = [*lately[-9:], (round(roll, 2), key)]
        if chance.random() < 0.7:  # the other keys are typed ahead
            app.wait(until=lambda app=app: not app.session.job)
        if chance.random() < 0.2 or press == presses - 1:
            app.session.playback.stop()
            assert app.text.strip() or app.has_ended or min(app.session.view.size) < 8, (
                f"{press}: {app.app.screen} after {lately}"
            )
