"""Rate formulas, line search, Newton's method and the absolute error, against plain loops."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog, minimize_scalar, rosen_der, rosen_hess
from scipy.special import expit

import gdtui
from gdtui.lab.changes.runs import with_rate, with_rate_scaled
from gdtui.lab.race import StepTarget
from gdtui.report.update import Update
from tests.core.references import STAGES, TIME
from tests.lab.labs import example

TERMS, Y = np.c_[TIME, np.ones(5)], np.array(STAGES)
CLASSES = np.array([0, 1, 0, 1, 1])


def gradient(values):
    return 2 * TERMS.T @ (TERMS @ values - Y) / 5


def test_a_rate_formula_counts_t_from_0_and_can_be_changed_on_the_way():
    values = np.zeros(2)
    for t in range(30):
        values -= (1e-4 if t < 5 else 4e-4 / (1 + t) * (1 if t < 20 else 2)) * gradient(values)
    lab = with_rate(example(rate=1e-4).at(StepTarget(5)), "4e-4/(1+t)").at(StepTarget(20))
    lab = with_rate_scaled(lab, 2).at(StepTarget(30))
    assert lab.run.point(30).values == approx(values, rel=1e-12)
    assert Update(lab.run, 7).lines(0, 80)[0].endswith("7) = 5e-5")


def test_a_rate_that_turns_negative_may_be_used_until_it_does():
    assert gdtui.fit(TIME, Y, rate="1e-4*(1-t/10)", steps=11).descent.steps == 11


def test_line_search_goes_to_the_least_loss_along_the_gradient():
    def loss(values):
        return np.logaddexp(0, (1 - 2 * CLASSES) * (TERMS @ values)).mean()

    slope = TERMS.T @ (0.5 - CLASSES) / 5
    length = minimize_scalar(lambda length: loss(-length * slope), (0, 0.01), tol=1e-12).x
    found = gdtui.fit(TIME, CLASSES, loss="log-loss", optimizer="line-search", scale="raw", steps=1)
    assert found.descent.values == approx(-length * slope, rel=1e-6)


def test_newton_on_classes_is_the_textbook_loop():
    values = np.zeros(2)
    for _ in range(3):
        p = expit(TERMS @ values)
        values -= np.linalg.solve(TERMS.T * (p * (1 - p)) @ TERMS, TERMS.T @ (p - CLASSES))
    found = gdtui.fit(TIME, CLASSES, loss="log-loss", optimizer="newton", steps=3)
    assert found.descent.values == approx(values, rel=1e-10)


def test_newton_uses_the_hessian_of_a_function_and_the_jacobian_of_a_formula():
    start = np.array([-1.2, 1])
    found = gdtui.fit(function="(1-a)^2+100*(b-a^2)^2", optimizer="newton", start=start, steps=1)
    move = np.linalg.solve(rosen_hess(start), rosen_der(start))
    assert found.descent.values == approx(start - move)
    x = np.array(TIME, float)
    found = gdtui.fit(x, Y, model="a*x^b", optimizer="newton", start=[1, 0.8], steps=1)
    move = np.linalg.lstsq(np.c_[x**0.8, x**0.8 * np.log(x)], Y - x**0.8)[0]
    assert found.descent.values == approx(np.add([1, 0.8], move))


def test_adam_takes_its_decay_and_epsilon():
    values, m, s = np.zeros((3, 2))
    for t in range(1, 21):
        g = gradient(values)
        m, s = 0.9 * m + 0.1 * g, 0.5 * s + 0.5 * g * g
        values = values - 0.01 * m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.5**t)) + 0.1)
    found = gdtui.fit(TIME, Y, optimizer="adam", rate=0.01, decay=0.5, epsilon=0.1, steps=20)
    assert found.descent.values == approx(values, rel=1e-11)


def test_the_least_absolute_error_is_that_of_a_linear_program():
    costs, bounds = [0, 0, *[0.2] * 10], [(None, None)] * 2 + [(0, None)] * 10
    best = linprog(costs, A_eq=np.c_[TERMS, np.eye(5), -np.eye(5)], b_eq=Y, bounds=bounds)
    found = gdtui.fit(TIME, Y, loss="mae")
    assert found.optimum.loss == approx(best.fun, rel=1e-11)
    assert found.descent.loss == approx(best.fun, rel=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate": "1e-4*(1-t/10)"}, "turns negative.* at t = 11"),
        ({"rate": "0.1/t"}, "not defined at t = 0"),
        ({"rate": "0.1/(k+t)"}, "only the step t, but this has k"),
        ({"steps": 3, "epochs": 2}, "Steps and epochs"),
        ({"optimizer": "newton", "batch": 2}, "no batch"),
        ({"optimizer": "line-search", "l1": 1}, "l1"),
        ({"l1": 1, "scale": "whiten", "penalty_scale": "raw"}, "whitened"),
        ({"l2": -1}, "below 0"),
    ],
)
def test_options_that_cannot_be_followed_are_named(options, cause):
    with pytest.raises(gdtui.InputError, match=cause):
        gdtui.fit(TIME, Y, **options)
