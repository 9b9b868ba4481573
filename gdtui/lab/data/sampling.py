"""Generated data: a known model plus normal noise."""

import numpy as np

from gdtui.core.data import Data, Values
from gdtui.formula import Evaluator, parameters, parse
from gdtui.lab.options.values import in_order
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.words import count


@frozen_value
class Recipe:
    """y = coefficients · terms + N(0, noise²), with the intercept last.

    One x is spaced evenly over its range; several are drawn uniformly, each from its own range.
    """

    coefficients: Values = (2.0, 2.0)
    degree: int = 1
    rows: int = 10
    ranges: tuple[tuple[float, float], ...] = ((-2.0, 2.0),)
    noise: float = 1.0
    seed: int = 0
    outlier: float = 0.0  # added to y in the last row but one
    decimals: int = 3
    names: tuple[str, ...] = ()
    formula: str = ""  # in x. The coefficients are then its parameters, in their order.
    classes: tuple[str, ...] = ()  # With two words, y is the second where it would be above 0.


def sample(recipe: Recipe) -> Data:
    *slopes, intercept = recipe.coefficients
    curve = parse(recipe.formula) if recipe.formula else None
    if not slopes or (recipe.degree > 1 and len(slopes) != recipe.degree):
        raise InputError(
            f"coefficients has {count(len(recipe.coefficients), 'value')}, but degree "
            f"{recipe.degree} needs {recipe.degree + 1}: highest power first, intercept last."
        )
    features = len(slopes) if recipe.degree == 1 and not curve else 1
    if len(recipe.ranges) not in (1, features):
        raise InputError(f"Give one range, or one for each of the {features} features.")
    # NumPy promises that this generator's stream, unlike default_rng's, will never change.
    random = np.random.RandomState(recipe.seed)
    ranges = recipe.ranges * (features // len(recipe.ranges))
    with np.errstate(all="ignore"):
        if features == 1:
            x = [np.linspace(*ranges[0], recipe.rows).round(recipe.decimals)]
            y = np.asarray(np.polyval(recipe.coefficients, x[0]), float)
            if curve:
                names = parameters(curve, ["x"])
                values = in_order("coefficients", recipe.coefficients, names)
                y = Evaluator(curve, names, {"x": x[0]}).value(values)
        else:
            shares = random.random_sample((features, recipe.rows))
            x = [
                (low + (high - low) * share).round(recipe.decimals)
                for (low, high), share in zip(ranges, shares, strict=True)
            ]
            y = np.einsum("i,ij", slopes, x) + intercept
        y = np.asarray(y + recipe.noise * random.standard_normal(recipe.rows))
        y[max(recipe.rows - 2, 0)] += recipe.outlier
        y = y.round(recipe.decimals)
    if not np.isfinite(y).all():
        raise InputError("These coefficients and this range give numbers too large for a float.")
    x_names = [f"x{place + 1}" for place in range(features)] if features > 1 else ["x"]
    *x_names, y_name = recipe.names or (*x_names, "y")
    y = (y > 0).astype(float) if recipe.classes else y
    return Data(tuple(x), y, tuple(x_names), y_name, classes=recipe.classes)
