"""How long each key leaves the screen unanswered, on every kind of model and on many rows."""

import time

import numpy as np

from tests.benchmarks.measuring import FOLDER, data, opened, row
from tests.pseudo_terminal import GDTUI

LIMIT = 50  # milliseconds
KEYS = """
n N p P G esc g enter enter enter esc up right b [ ] a esc s f , esc K esc r
v n v n v n v n v n v n v n z n z y t d esc S esc = esc i esc ? tab tab esc : esc T T
R n N v v X L n X tab tab pagedown end home m u U x u O O c esc o esc w esc E esc Y e esc r
""".split()  # noqa: SIM905


def _sittings():
    yield from ([example] for example in ("game-time", "wave", "exams", "overfit", "rosenbrock"))
    yield [data(10**7)]
    yield [data(10**6), "--loss", "huber", "--batch", "32"]
    yield [data(10**6), "--model", "a*exp(b*x/900) + c"]
    yield [_wide(), *(word for k in range(1, 100) for word in ("-x", str(k)))]


def _wide():
    path = FOLDER / "wide.csv"
    if not path.exists():
        np.savetxt(path, np.random.default_rng(0).normal(size=(20_000, 100)), "%.3f", ",")
    return str(path)


def answers():
    for arguments in _sittings():
        with opened([GDTUI, *arguments], (160, 48)) as terminal:
            waits = sorted((wait, key) for key in KEYS if (wait := _first_answer(terminal, key)))
        late = ", ".join(f"`{key}` {wait:.0f}" for wait, key in waits[::-1] if wait > LIMIT)
        name = " ".join(arguments[:5]).replace(f"{FOLDER}/", "")
        spread = f"median {waits[len(waits) // 2][0]:.0f} ms, worst {waits[-1][0]:.0f} ms"
        row(f"First answer to a key, {name}", spread, "", late)


def _first_answer(terminal, key):
    """Give the milliseconds to the first byte, or None if the key changes nothing."""
    begun = time.perf_counter()
    terminal.send(key)
    first = terminal.take(1 if key != "esc" else 0.3)
    # An Esc is known to be one only after a pause.
    wait = 1000 * (time.perf_counter() - begun) if first and key != "esc" else None
    terminal.show(first)
    terminal.read(quiet=0.15, wait=0.15, limit=1)
    while "Esc stop" in terminal.text and key != "e":
        terminal.read(quiet=0.25)
    return wait
