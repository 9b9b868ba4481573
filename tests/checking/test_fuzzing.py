"""Logs, garbled at random. For more: python -m tests.checking.test_fuzzing 0 3000"""

import sys
import traceback
import warnings
from random import Random
from unittest.mock import patch

import pytest

from gdtui.checking.search.loops import Effort
from tests.checking.textbook import GAME, descend, run, table

ROWS = [(step, *row) for step, row in enumerate(descend(5))]
STYLES = [
    "step {}: a={:.5f} b={:.5f} loss={:.3f}",
    "Epoch [{}/5], w: tensor([{:.4f}]), bias: tensor([{:.4f}]), Loss: {:.4e}",
    '{{"step": {}, "theta": [{}, {}], "cost": {}}}',
    "{} [{:.8f} {:.8f}] {}",
]
LOGS = [
    table(ROWS, "step,a,b,loss"),
    table(row[1:3] for row in ROWS),
    *("\n".join(style.format(*row) for row in ROWS) for style in STYLES),
]
SCRAPS = [
    *"\n\r\t ,;:=[]{}()-.e0\0−٣²",
    *("nan", "inf", "-inf", "1e308", "1e999", "1e-320", "0e999", "9" * 400, "0." + "0" * 400 + "1"),
    *("step", "loss", "a", "lr=0", "...", "\x1b[2J", "\ufeff", "\n1\n", "1e" + "9" * 30),
]


def garbled(seed):
    """Put a few scraps, or other pieces of the same log, in place of some of its characters."""
    random = Random(seed)
    text = random.choice(LOGS)
    for _ in range(random.choice([1, 1, 2, 5])):
        place, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        scrap = random.choice([random.choice(SCRAPS)] * 3 + [text[other : other + 40]])
        text = text[:place] + scrap + text[place + random.choice([0, 1, 7, 60]) :]
    return text


def allow_little(effort, more):
    """Most of these logs have no explanation, which a whole search takes seconds to find out."""
    effort.limit = effort.spent + more / 300


@patch.object(Effort, "allow", allow_little)
def check(seed):
    with warnings.catch_warnings(action="error"):
        outcome = run("check", "-", *GAME, *["--json"] * (seed % 2), piped=garbled(seed))
    assert "\x1b" not in outcome.output
    if outcome.exit_code == 2:
        assert outcome.stderr.count("\n") == 1 and not outcome.stdout
    else:
        assert outcome.exit_code in (0, 1) and outcome.stdout


@pytest.mark.parametrize("seed", range(30))
def test_a_garbled_log_is_judged_or_gets_a_message(seed):
    check(seed)


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        try:
            check(seed)
        except Exception:
            print(seed, traceback.format_exc(-2), flush=True)
