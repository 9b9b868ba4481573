import numpy as np
from pytest import approx

from gdtui.report.equation import equations, formula, pasteable_equation
from tests.core.references import exact_fit
from tests.lab.labs import example, lab_on


def test_a_line_is_written_with_its_names_and_signs():
    regression = example().regression
    assert formula(regression) == "stages = a·time + b"
    assert equations(regression, regression.line([-0.5, -2])) == ["stages = -0.5·time - 2"]


def test_a_cubic_on_timestamps_is_also_given_in_a_form_that_floats_can_work_out():
    x, y = 1.7e9 + 120 * np.arange(30), np.sin(np.arange(30) / 5)
    regression = lab_on(x, y, degree=3).regression
    assert "(x1 - 1700001800)³" in equations(regression, regression.optimum)[1]
    pasted = pasteable_equation(regression, regression.optimum).removeprefix("y = ")
    predicted = eval(pasted.replace("^", "**"), {"x1": x})
    assert np.mean((y - predicted) ** 2) == approx(exact_fit(x, y, 3).mse, rel=1e-9)
