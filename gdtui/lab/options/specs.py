"""Each option, declared once for the command, the Python call, the app and the saved lab."""

from collections.abc import Callable, Mapping
from dataclasses import field, fields, replace
from typing import Any

from gdtui.core.descent.gradients import GRADIENTS
from gdtui.core.descent.history import MAX_STEPS
from gdtui.core.descent.optimizers import OPTIMIZERS
from gdtui.core.descent.settings import Settings
from gdtui.core.least_squares.terms import MAX_DEGREE
from gdtui.core.losses import LOSSES
from gdtui.core.models.model import SCALES
from gdtui.formula import CURVES
from gdtui.lab.options import values
from gdtui.lab.options.values import Assignment
from gdtui.records import frozen_value
from gdtui.text.errors import InputError

AUTOMATIC = "auto"
NO_TEST = "none"
_LOSS, _BATCHES = "The loss", "Batches"


@frozen_value
class OptionSpec:
    name: str
    metavar: str
    help: str
    reader: Callable[[str], Any]
    choices: tuple[str, ...] = ()
    # An option of a run may say when it has an effect, in code and then in words.
    applies: Callable[[Settings], bool] = lambda settings: True
    needs: str = ""
    sign: str = ""  # what stands before its value in a phrase that describes the run
    group: str = "The descent"  # its heading in --help
    is_switch: bool = False  # It is typed as --name or --no-name.

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    def words(self, value: object) -> list[str]:
        """Write it as it is given to the command."""
        if self.is_switch:
            return [self.flag if value else f"--no-{self.flag[2:]}"]
        return [self.flag, values.as_text(value)]

    def read(self, value: object) -> Any:
        try:
            return self.reader(values.as_text(value))
        except InputError as error:
            raise InputError(f"{self.flag[2:]}: {error.problem}", fix=error.fix) from None


def _option(metavar: str, help: str, reader: Callable[[str], Any], **more: Any) -> Any:
    return field(default=None, metadata={"spec": OptionSpec("", metavar, help, reader, **more)})


def _choice(choices: tuple[str, ...], help: str, **more: Any) -> Any:
    return _option("|".join(choices), help, values.one_of(choices), choices=choices, **more)


def _has_data(settings: Settings) -> bool:
    return settings.loss in LOSSES


def _price(term: str, sign: str) -> Any:
    help = f"Add this, λ, times {term} to the loss, for every parameter w but the intercept."
    return _option(
        "L", help, values.not_negative, applies=_has_data, needs="data", sign=sign, group=_LOSS
    )


@frozen_value
class Options:
    """What the user asked of a run. None leaves it to the example, or to the automatic choice.

    Each goes to the field of the same name in the core's Settings.
    """

    optimizer: str | None = _choice(tuple(OPTIMIZERS), "The update rule, with PyTorch's constants.")
    scale: str | None = _choice(SCALES, "How the terms are scaled; raw if a rate is given.")
    loss: str | None = _choice(
        tuple(LOSSES),
        "What descent minimises; log-loss classifies.",
        applies=_has_data,
        needs="data",
        group=_LOSS,
    )
    rate: Assignment | str | None = _option(
        "R[,R]",
        "The learning rate, one for each parameter, or a formula of the step t: '0.1/(1+0.01*t)'.",
        values.rate,
    )
    start: Assignment | None = _option(
        "V,V", "Where descent starts, in the data's units.", values.assignment
    )
    steps: int | None = _option("N", "Stop after exactly N steps.", values.whole(0, MAX_STEPS))
    epochs: int | None = _option(
        "N",
        "Stop after N passes over the rows.",
        values.whole(0, MAX_STEPS),
        applies=_has_data,
        needs="data",
        group=_BATCHES,
    )
    momentum: float | None = _option(
        "M",
        "For momentum and nesterov: from 0 to below 1.",
        values.fraction,
        applies=lambda settings: OPTIMIZERS[settings.optimizer].uses_momentum,
        needs="the optimiser momentum or nesterov",
        sign="μ",
    )
    decay: float | None = _option(
        "B",
        "How much of its mean squared gradient rmsprop (0.99) or adam (0.999) keeps.",
        values.fraction,
        applies=lambda settings: bool(OPTIMIZERS[settings.optimizer].decay),
        needs="the optimiser rmsprop or adam",
        sign="β",
    )
    epsilon: float | None = _option(
        "E",
        "What adagrad (1e-10), rmsprop and adam (1e-8) add to the root that they divide by.",
        values.positive,
        applies=lambda settings: bool(OPTIMIZERS[settings.optimizer].epsilon),
        needs="the optimiser adagrad, rmsprop or adam",
        sign="ε",
    )
    batch: int | None = _option(
        "N",
        "Rows a step, shuffled each epoch.",
        values.whole(1, 10**12),
        applies=lambda settings: bool(settings.batch) and _has_data(settings),
        needs="fewer rows than the data has",
        sign="batch",
        group=_BATCHES,
    )
    shuffle: bool | None = _option(
        "yes|no",
        "Whether batches take the rows in a new order each epoch, or in the file's.",
        values.yes_or_no,
        applies=lambda settings: bool(settings.batch),
        needs="a batch",
        group=_BATCHES,
        is_switch=True,
    )
    seed: int | None = _option(
        "N",
        "Decides the shuffling.",
        values.whole(0, 2**32 - 1),
        applies=lambda settings: bool(settings.batch) and settings.shuffle,
        needs="a batch that is shuffled",
        group=_BATCHES,
    )
    delta: float | None = _option(
        "D",
        "Where Huber's loss turns from square to straight.",
        values.positive,
        applies=lambda settings: settings.loss == "huber",
        needs="the loss huber",
        sign="δ",
        group=_LOSS,
    )
    l2: float | None = _price("w^2", "L2")
    l1: float | None = _price("|w|", "L1")
    penalty_scale: str | None = _option(
        "|".join(SCALES),
        "The units of those weights. By default those of --scale, or else the data's.",
        values.one_of(SCALES),
        choices=SCALES,
        applies=lambda settings: bool(settings.l2 or settings.l1),
        needs="a penalty",
        group=_LOSS,
    )
    gradient: str | None = _choice(GRADIENTS, "The exact gradient, or a difference quotient.")
    h: float | None = _option(
        "H",
        "The step of a difference quotient.",
        values.positive,
        applies=lambda settings: settings.gradient != "exact",
        needs="the gradient forward or central",
        sign="h",
    )

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@frozen_value
class ModelSpec:
    """Which columns are fitted, and with what. Every run of a lab shares it."""

    y: str | None = None
    x: tuple[str, ...] = ()
    degree: int | None = None
    intercept: bool = True
    formula: str | None = None
    function: str | None = None  # with no data
    sigma: str | None = None
    test: str | None = None  # a share to hold out, a file's name, or NO_TEST

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.x, self.y) if self.y else self.x


def _one_of(name: str, choices: tuple[str, ...], help: str) -> OptionSpec:
    return OptionSpec(name, "|".join(choices), help, values.one_of(choices), choices)


RUN_SETTINGS: dict[str, OptionSpec] = {
    each.name: replace(each.metadata["spec"], name=each.name) for each in fields(Options)
}
READ_SETTINGS = {
    spec.name: spec
    for spec in (
        OptionSpec("sheet", "NAME", "A workbook's sheet, by name or position.", str),
        OptionSpec("header", "N", "The header's line, or 0 for none.", values.whole(0, 10**9)),
        _one_of("decimal", (".", ","), "The decimal mark."),
        OptionSpec("encoding", "NAME", "The text's encoding, such as cp932.", str),
        _one_of("date_order", ("dmy", "mdy"), "How to read 01/02/2026."),
        OptionSpec("missing", "V|none", "The code for a missing value; none keeps all.", str),
    )
}
DEGREE = OptionSpec(
    "degree",
    "N",
    "Fit a polynomial; on several x, all their products.",
    values.whole(1, MAX_DEGREE),
)
FORMULAS = {
    "formula": OptionSpec(
        "model",
        "FORMULA",
        f"Fit a formula, such as 'a*exp(-b*x) + c', or a curve: {', '.join(CURVES)}.",
        values.one_line,
    ),
    "function": OptionSpec(
        "function",
        "FORMULA",
        "Descend a bare function of its names, with no data.",
        values.one_line,
    ),
    "sigma": OptionSpec("sigma", "COL", "Error bars: weight each row by 1/σ².", values.one_line),
}
"""By the field of ModelSpec that each sets."""
TEST = OptionSpec(
    "test",
    "FILE|SHARE",
    "Score on rows that the fit does not see: another file, a share such as 0.25, or none.",
    values.one_line,
)
MODEL_TEXTS = FORMULAS | {"test": TEST}
INTERCEPT = OptionSpec("intercept", "", "Whether the model has an intercept.", values.yes_or_no)
GUESS = OptionSpec(
    "guess", "V,V", "A guess to score: 0.5,2 or b=2,a=0.5. Repeats.", values.assignment
)
PREDICT = OptionSpec(
    "predict", "X[,X]", "Predict y at this x, as the file writes it. Repeats.", str
)


def read_all(specs: Mapping[str, OptionSpec], given: Mapping[str, object]) -> dict[str, Any]:
    """Check those that are given. An empty text, or `auto` for a run's, leaves it automatic."""
    blanks = ("", AUTOMATIC) if specs is RUN_SETTINGS else ("",)
    return {
        name: None
        if isinstance(value, str) and value.strip() in blanks
        else specs[name].read(value)
        for name, value in given.items()
        if name in specs and value is not None
    }
