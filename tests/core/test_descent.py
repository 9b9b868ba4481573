import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gdtui.core.models.model import SCALES
from gdtui.lab.changes.runs import with_rate
from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.race import StepTarget
from tests.core.references import (
    STAGES,
    TIME,
    UPDATE_RULES,
    huber_loss,
    mse,
    mse_gradient,
    term_rows,
)
from tests.lab.labs import example, lab_on

PYTORCH = json.loads((Path(__file__).parents[1] / "fixtures/pytorch.json").read_text())["runs"]


def values_at(lab, step):
    return lab.at(StepTarget(step)).run.point(step).values


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(
    seed=st.integers(0, 1000),
    shape=st.sampled_from([(1, 1), (3, 1), (1, 3)]),
    intercept=st.booleans(),
    scale=st.sampled_from(SCALES),
    loss=st.sampled_from(["mse", "half-mse", "sse", "huber"]),
)
def test_the_gradient_is_the_slope_of_the_loss(seed, shape, intercept, scale, loss):
    random, (features, degree) = np.random.RandomState(seed), shape
    x, y = random.uniform(-2, 3, (9, features)), random.normal(size=9)
    run = lab_on(x, y, degree=degree, intercept=intercept, scale=scale, loss=loss, delta=0.7).run
    rows = np.array(term_rows(x, degree, intercept, float))

    def loss_at(point):
        errors = y - rows @ run.scaling.to_data @ point
        if loss == "huber":
            return huber_loss(errors, 0.7)
        return errors @ errors / {"mse": 9, "half-mse": 18, "sse": 1}[loss]

    point = random.normal(size=rows.shape[1])
    nudges = 1e-6 * np.identity(len(point))
    slopes = [(loss_at(point + nudge) - loss_at(point - nudge)) / 2e-6 for nudge in nudges]
    assert run.stepper.gradient.exact(point, 0) == approx(slopes, rel=1e-5, abs=1e-5)
    assert run.stepper.gradient.central(point, 0) == approx(slopes, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "degree", "values", "rate", "factor"),
    [
        ("line", 1, [-5, -5], 0.1, 1),
        ("quadratic", 2, [-5, -5, -5], 0.1, 1),
        ("plane", 1, [1, 1, 1], 0.02, 10),
    ],
)
def test_a_hundred_steps_by_forward_differences_equal_a_plain_loop(
    name, degree, values, rate, factor
):
    table = np.loadtxt(EXAMPLES[name].path, delimiter=",", skiprows=1)
    rows, y, h = term_rows(table[:, :-1], degree, kind=float), table[:, -1].tolist(), 1e-5
    lab = example(name, gradient="forward").at(StepTarget(100))
    for step in range(1, 101):
        here, slopes = factor * mse(rows, y, values), []
        for j in range(len(values)):
            nudged = [value + h * (j == k) for k, value in enumerate(values)]
            slopes.append((factor * mse(rows, y, nudged) - here) / h)
        values = [value - rate * slope for value, slope in zip(values, slopes, strict=True)]
        assert lab.run.point(step).values == approx(values, abs=2e-8)


@pytest.mark.parametrize(
    "run", PYTORCH, ids=lambda run: "{optimizer}-{loss}".format(**run["options"])
)
def test_each_optimiser_equals_pytorch(run):
    lab = example(**run["options"])
    for step, values in run["values"].items():
        assert values_at(lab, int(step)) == approx(values, rel=1e-10, abs=0)


def test_a_rate_for_each_parameter_and_a_change_in_mid_run_equal_exact_fractions():
    rows, y, values = term_rows(TIME), list(map(Fraction, STAGES)), [0, 0]
    for rates in [("0.0002", "0.2")] * 3 + [("0.0001", "0.0001")] * 4:
        slopes = mse_gradient(rows, y, values)
        values = [v - Fraction(r) * g for v, r, g in zip(values, rates, slopes, strict=True)]
    lab = with_rate(example().at(StepTarget(50)).at(StepTarget(3)), (0.0001,))
    assert values_at(lab, 7) == approx(list(map(float, values)), rel=1e-13)


@pytest.mark.parametrize(
    ("scale", "centre", "spread"),
    [("standard", 30, 200**0.5), ("standard-sample", 30, 250**0.5), ("minmax", 10, 40)],
)
def test_scaled_descent_is_plain_descent_on_scaled_data(scale, centre, spread):
    rows, values = term_rows([(x - centre) / spread for x in TIME], kind=float), np.zeros(2)
    for _ in range(10):
        values -= 0.1 * np.array(mse_gradient(rows, STAGES, values))
    slope = values[0] / spread
    lab = example(scale=scale, rate=0.1)
    assert values_at(lab, 10) == approx([slope, values[1] - slope * centre], rel=1e-12)


def test_batches_follow_the_shuffle_that_numpy_promises_never_to_change():
    rows, y, values = np.array(term_rows(TIME, kind=float)), np.array(STAGES), np.zeros(2)
    for epoch in range(4):
        order = np.random.RandomState([7, epoch]).permutation(5)
        for batch in (order[:2], order[2:4], order[4:]):
            values -= 1e-4 * np.array(mse_gradient(rows[batch], y[batch], values))
    assert values_at(example(batch=2, seed=7, rate=1e-4), 12) == approx(values, rel=1e-12)


@pytest.mark.parametrize(("loss", "factor"), [("half-mse", 1 / 32), ("sse", 2)])
def test_an_epoch_of_many_batches_and_a_short_one_is_the_plain_loop(loss, factor):
    x, y = np.random.default_rng(0).normal(3, 1, (2, 9000))
    rows, values = np.c_[x, x**0], np.zeros(2)
    for batch in np.split(np.random.RandomState([0, 0]).permutation(9000), range(32, 9000, 32)):
        share = 1 if loss == "sse" else 32 / len(batch)
        values -= 1e-3 * factor * share * (rows[batch] @ values - y[batch]) @ rows[batch]
    lab = lab_on(x, y, batch=32, rate=1e-3, loss=loss)
    assert values_at(lab, 282) == approx(values, rel=1e-12)


@pytest.mark.parametrize("optimizer", UPDATE_RULES)
@pytest.mark.parametrize(
    "options", [{}, {"batch": 7}, {"loss": "huber"}, {"gradient": "central", "batch": 25}], ids=str
)
def test_the_numbers_do_not_depend_on_how_the_steps_were_asked_for(optimizer, options):
    straight, wandering = (example("houses", optimizer=optimizer, **options) for _ in range(2))
    straight.run.reach(400)
    for step in (1, 33, 5, 170, 2, 91):
        wandering = wandering.at(StepTarget(step))
        wandering.run.update(step // 2)
        wandering = with_rate(wandering, wandering.run.rates.latest)
    wandering.run.reach(400)
    assert wandering.run.path[:401].tobytes() == straight.run.path[:401].tobytes()


def test_a_rate_that_decays_is_not_frozen_by_the_matrix():
    class Decaying:
        def at(self, step):
            return (0.0008 / (1 + 0.1 * step),) * 2

        def constant_until(self, step):
            return None

    values, stepper = np.zeros(2), example(rate=0.0008).run.stepper
    for step in range(30):
        slopes = np.array(mse_gradient(term_rows(TIME, kind=float), STAGES, values))
        values -= 0.0008 / (1 + 0.1 * step) * slopes
    states = np.zeros((31, 1, 2))
    assert stepper.is_linear
    stepper.fill(states, 0, Decaying())
    assert states[-1, 0] == approx(values, rel=1e-12)
