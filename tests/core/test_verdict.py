import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gdtui.core.diagnosis.verdict import final_outlook, outlook
from gdtui.lab.changes.runs import with_cure, with_rate
from gdtui.lab.race import StepTarget
from tests.core.references import STAGES, TIME, UPDATE_RULES, mse_gradient, term_rows
from tests.lab.labs import example, finished, lab_on

ROWS = np.array(term_rows(TIME, kind=float))
STEEPEST = np.linalg.eigvalsh(2 * ROWS.T @ ROWS / 5)[-1]


def test_the_count_of_steps_is_that_of_a_plain_loop():
    values, steps = np.zeros(2), 0
    while (abs(values - [0.41, 2.5]) > [0.41e-6, 2.5e-6]).any():
        values -= np.multiply([0.0002, 0.2], mse_gradient(ROWS, STAGES, values))
        steps += 1
    lab = example().at(StepTarget(3))
    assert outlook(lab.run, 3).reason.startswith(f"{steps - 3} more steps")
    assert finished(lab).step == steps
    assert outlook(lab.run, steps).verdict == "converged"


@pytest.mark.parametrize(
    ("optimizer", "bound"), [("gd", 2), ("momentum", 3.8), ("nesterov", 3.8 / 2.8)]
)
def test_the_limit_divides_runs_that_settle_from_runs_that_explode(optimizer, bound):
    for share in (0.99, 1.01):
        run = example(optimizer=optimizer, rate=share * bound / STEEPEST).run
        assert run.theory.rate_limit == approx(bound / STEEPEST)
        assert (outlook(run, 0).verdict == "diverging") == (share > 1)
        assert (run.point(run.reach(1000)).mse > 1e6) == (share > 1)


def test_rates_that_are_each_stable_alone_can_diverge_together():
    run = example(rate=[0.0008, 0.5]).run
    assert outlook(run, 0).verdict == "diverging"
    assert run.point(run.reach(100)).mse > 1e6


def test_a_forecast_beyond_the_horizon_is_right_to_two_digits():
    lab = example(rate=0.0009)
    ahead = outlook(lab.run, 0)
    assert ahead.verdict == "crawling"
    assert ahead.reason.startswith(f"About {round(finished(lab).step, -3):,} ")


@pytest.mark.parametrize(
    ("name", "options", "verdict", "cause"),
    [
        ("game-time", {"rate": 0.0005}, "crawling", "narrow valley"),
        ("line", {"rate": 1e-5}, "crawling", "rate is small"),
        ("line", {"rate": 1e-320, "optimizer": "adam"}, "crawling", "rate is small"),
        ("line", {"rate": 0.002, "optimizer": "momentum"}, "converging", ""),
        ("line", {"loss": "huber", "delta": 1e-4, "optimizer": "gd"}, "crawling", "δ caps"),
        ("line", {"momentum": 0.9999, "optimizer": "momentum"}, "crawling", "momentum swings"),
        ("line", {"rate": 5}, "diverging", "limit"),
        ("game-time", {"rate": [0.0008, 0.5]}, "diverging", "1.32×"),
        ("line", {"rate": 1e308, "optimizer": "adam"}, "diverging", "rate is too large"),
        ("line", {"gradient": "forward", "h": 1e200}, "diverging", "quotient"),
        ("line", {"gradient": "forward"}, "hovering", "h/2"),
        ("line", {"gradient": "central", "h": 1e-300}, "hovering", "quotient"),
        ("line", {"loss": "huber", "rate": 5}, "hovering", "overshoots"),
        ("game-time", {"loss": "huber", "rate": 3}, "hovering", "overshoots"),
    ],
)
def test_the_cause_is_named_and_following_the_advice_converges(name, options, verdict, cause):
    ahead = final_outlook(example(name, **options).run, 0)
    assert ahead.verdict == verdict
    assert cause in ahead.reason
    assert bool(ahead.cure) == (verdict != "converging")
    if ahead.cure:
        assert len(f"{ahead.reason} {ahead.cure.text}") <= 69
    lab = example(name, **options)
    for _ in range(2):
        if cure := final_outlook(lab.run, 0).cure:
            lab = with_cure(lab, cure)
    if ahead.cure:
        assert final_outlook(lab.run, 0).verdict == "converging"


def test_batch_noise_is_met_with_a_decaying_rate_and_then_with_no_more_advice():
    for name in ("line", "game-time"):
        lab = example(name, batch=2)
        ahead = final_outlook(lab.run, 0)
        assert ahead.verdict == "hovering" and "batch noise" in ahead.reason
        cured = with_cure(lab, ahead.cure).run
        assert cured.rates.at(1000) < cured.rates.at(0)
        assert final_outlook(cured, 0).cure is None


@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": "momentum", "momentum": 0.999, "loss": "huber"},
        {"optimizer": "momentum", "momentum": 0.999, "gradient": "central"},
    ],
)
def test_a_run_that_swings_for_long_is_not_stopped_as_hovering(options):
    lab = finished(example("line", **options))
    assert lab.step > 20_000
    assert outlook(lab.run, lab.step).verdict == "converged"


@pytest.mark.parametrize("options", [{}, {"loss": "huber"}, {"batch": 1}], ids=str)
def test_an_optimum_of_all_zeros_is_reached(options):
    lab = finished(lab_on(np.identity(2), [0, 0], intercept=False, start=[-3, 4], **options))
    assert outlook(lab.run, lab.step).verdict == "converged"
    assert lab.run.point(lab.step).values == approx([0, 0], abs=1e-12)


def test_a_short_look_says_that_it_is_provisional():
    run = example("line", optimizer="adagrad", rate=0.01).run
    assert outlook(run, 0).provisional
    assert run.history.last < 3000
    assert final_outlook(run, 0).verdict == "crawling"
    assert not run.history.converged[: run.reach(10_000)].any()


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    name=st.sampled_from(["game-time", "quadratic", "outlier", "houses"]),
    optimizer=st.sampled_from(UPDATE_RULES),
    loss=st.sampled_from(["mse", "sse", "huber"]),
    gradient=st.sampled_from(["exact", "exact", "forward"]),
    batch=st.sampled_from([None, None, 3]),
    factor=st.sampled_from([1, 0.1, 40]),
)
def test_the_verdict_at_the_start_is_the_fate_of_the_run(name, factor, **options):
    lab = example(name, **options)
    lab = with_rate(lab, tuple(factor * each for each in lab.run.rates.latest))
    ahead = final_outlook(lab.run, 0)
    assert len(f"{ahead.reason} {ahead.cure.text}" if ahead.cure else ahead.reason) <= 69
    last = lab.run.point(lab.at(StepTarget(10_000, or_end=True)).step)
    best = lab.objective.optimum
    arrived = last.values == approx(best.values, rel=1e-6) and last.mse == approx(best.mse, 1e-5)
    assert arrived == (ahead.verdict == "converging")
    assert ahead.verdict != "diverging" or (factor > 1 and last.mse > lab.run.start.mse)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov"])
def test_the_automatic_rate_of_small_batches_allows_for_the_largest_row(optimizer):
    x = np.append(np.linspace(-1, 1, 200), 500)
    run = lab_on(x, 2 * x + np.sin(9 * x), batch=1, scale="standard", optimizer=optimizer).run
    assert run.point(run.reach(2000)).mse < run.start.mse / 100
