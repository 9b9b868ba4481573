"""The built-in examples: their files, their settings, and the recipes of the generated ones."""

from dataclasses import field, replace
from pathlib import Path

from gdtui.formula import CURVES
from gdtui.lab.data.sampling import Recipe
from gdtui.lab.options.specs import ModelSpec, Options
from gdtui.records import frozen_value

_PACKAGE = Path(__file__).parents[2]
# A wheel holds data/ inside the package; a checkout has it one level up.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@frozen_value
class Example:
    name: str
    about: str  # It gives no coefficient away, since a class may be guessing them blind.
    options: Options = field(default_factory=Options)
    recipe: Recipe | None = None
    spec: ModelSpec = field(default_factory=ModelSpec)

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.csv"


_LINE = Example(
    "line",
    "a straight line with noise, 10 points",
    Options(start=(-5.0, -5.0), rate=(0.1,), scale="raw"),
    Recipe(seed=1),
)
EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "game-time",
            "stages cleared against time played, 5 rows",
            Options(rate=(0.0002, 0.2), scale="raw"),
        ),
        _LINE,
        Example(
            "quadratic",
            "a parabola with noise, 10 points",
            Options(start=(-5.0, -5.0, -5.0), rate=(0.1,), scale="raw"),
            Recipe((2.0, 1.0, 2.0), degree=2, seed=2),
            ModelSpec(degree=2),
        ),
        Example(
            "plane",
            "a plane over two features with noise, 10 points",
            Options(start=(1.0, 1.0, 1.0), rate=(0.02,), scale="raw", loss="sse"),
            Recipe((5.0, 4.0, 3.0), seed=3),
        ),
        replace(
            _LINE,
            name="outlier",
            about="line with one wild point",
            recipe=Recipe(seed=1, outlier=-25.0),
        ),
        Example(
            "houses",
            "generated prices on area, rooms and year built, 60 rows",
            recipe=Recipe(
                (120.0, 9000.0, 600.0, -1_100_000.0),
                rows=60,
                ranges=((600.0, 3600.0), (1.0, 6.0), (1930.0, 2020.0)),
                noise=25_000.0,
                seed=4,
                decimals=0,
                names=("area", "rooms", "built", "price"),
            ),
        ),
        Example(
            "cooling",
            "a drink cooling to room temperature: a decay, 13 points",
            recipe=Recipe(
                (65.0, 0.06, 21.0),
                rows=13,
                ranges=((0.0, 60.0),),
                seed=5,
                decimals=1,
                names=("minutes", "celsius"),
                formula=CURVES["decay"],
            ),
            spec=ModelSpec(formula="decay"),
        ),
        Example(
            "wave",
            "a wave, whose loss has many valleys, 30 points",
            recipe=Recipe(
                (2.0, 1.5), rows=30, ranges=((0.0, 10.0),), noise=0.3, seed=6, formula="a*sin(b*x)"
            ),
            spec=ModelSpec(formula="a*sin(b*x)"),
        ),
        Example(
            "exams",
            "pass or fail from two scores: a classifier, 80 rows",
            recipe=Recipe(
                (0.09, 0.06, -9.0),
                rows=80,
                ranges=((20.0, 100.0),),
                noise=1.3,
                seed=7,
                decimals=0,
                names=("written", "oral", "result"),
                classes=("fail", "pass"),
            ),
            spec=ModelSpec(y="result"),
        ),
        Example(
            "overfit",
            "too high a degree, with some of its 24 points held out",
            recipe=Recipe(
                (1.0, 3.0),
                rows=24,
                ranges=((-1.0, 1.0),),
                noise=0.25,
                seed=36,
                formula="a*sin(b*x)",
            ),
            spec=ModelSpec(degree=9, test="0.5"),
        ),
        Example(
            "rosenbrock",
            "a bare function with a curved, narrow valley",
            Options(start=(-1.2, 1.0), rate=(0.001,), scale="raw"),
            spec=ModelSpec(function="(1 - a)^2 + 100*(b - a^2)^2"),
        ),
        Example(
            "himmelblau",
            "a bare function with four equal minima",
            Options(start=(0.0, 0.0), rate=(0.01,), scale="raw"),
            spec=ModelSpec(function="(a^2 + b - 11)^2 + (a + b^2 - 7)^2"),
        ),
    )
}
