"""How sure a fit is: t for each parameter, or z for a classifier's, and F for the whole."""

import math

from gdtui.core.distributions import f_p_value, t_p_value, t_quantile
from gdtui.lab.lab import Lab
from gdtui.records import frozen_value

_NORMAL_REACH = 1.959963984540054  # 95% of a normal lies within so many standard deviations.


@frozen_value
class ParameterTest:
    """It tests the parameter against 0. An exact fit has no noise to test it by."""

    standard_error: float
    t: float | None
    p_value: float | None
    interval: tuple[float, float]  # 95%


@frozen_value
class WholeTest:
    """It tests a linear model against a level line, or against 0 if it has no intercept."""

    f: float
    freedoms: tuple[int, int]
    p_value: float


def parameter_tests(lab: Lab) -> list[ParameterTest | None]:
    """Test each parameter that the data decides. The list is empty if none can be tested."""
    optimum, freedom = lab.objective.optimum, lab.model.freedom
    if optimum.standard_errors is None:
        return []
    # A class has no noise whose size must be estimated, so its tests are by the normal.
    is_normal = lab.loss.classifies
    reach = _NORMAL_REACH if is_normal else t_quantile(0.975, freedom)
    tests: list[ParameterTest | None] = []
    for value, error in zip(optimum.values.tolist(), optimum.standard_errors.tolist(), strict=True):
        t = value / error if error else None
        p_value = None
        if t is not None:
            p_value = math.erfc(abs(t) / math.sqrt(2)) if is_normal else t_p_value(t, freedom)
        interval = (value - reach * error, value + reach * error)
        tests.append(None if math.isnan(error) else ParameterTest(error, t, p_value, interval))
    return tests


def adjusted_r_squared(lab: Lab) -> float | None:
    model = lab.model
    if lab.loss.classifies or (r_squared := model.r_squared(model.least_squares)) is None:
        return None
    return 1 - (1 - r_squared) * (len(model.data) - lab.study.spec.intercept) / model.freedom


def whole_test(lab: Lab) -> WholeTest | None:
    model, study = lab.model, lab.study
    explaining = len(model.data) - model.freedom - study.spec.intercept
    left = model.least_squares.mse
    if (
        lab.loss.classifies
        or study.design.writing
        or not parameter_tests(lab)
        or not explaining
        or not left
    ):
        return None
    f = max(model.variance - left, 0) / explaining / (left / model.freedom)
    return WholeTest(f, (explaining, model.freedom), f_p_value(f, explaining, model.freedom))
