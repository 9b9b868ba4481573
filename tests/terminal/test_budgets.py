"""What a key may cost on the link, in bytes."""

import statistics

import pytest

from tests.pseudo_terminal import GDTUI, Terminal


def cost(terminal, key, shown):
    before = len(terminal.output)
    terminal.send(key)
    terminal.wait_for(shown)
    terminal.read(wait=0.1)
    return len(terminal.output) - before


@pytest.mark.parametrize(("size", "budget"), [((80, 24), 600), ((160, 48), 1400)])
def test_a_step(size, budget):
    with Terminal([GDTUI], size) as terminal:
        terminal.wait_for("★ optimum ▲ descent")  # the charts come after the tables
        terminal.read(wait=0.3)
        costs = [cost(terminal, "n", f"step {step} ") for step in range(1, 21)]
    assert statistics.median(costs) < budget


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_opening_each_dialog(size):
    titles = {"?": "Keys", ",": "optimizer", "o": "new table", ":": "Step back"}
    with Terminal([GDTUI], size) as terminal:
        terminal.wait_for("★ optimum ▲ descent")  # the charts come after the tables
        terminal.read(wait=0.3)
        for key, shown in titles.items():
            assert cost(terminal, key, shown) < 4000, key
            cost(terminal, "esc", "q quit")
        assert cost(terminal, "c", "0.41·") < 4000  # the dialog, and then its chart
