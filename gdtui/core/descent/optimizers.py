"""The optimisers, as pure functions from a state and a gradient to the next state.

A state is the parameters θ, then whatever the optimiser remembers, which starts at zero. The
constants are PyTorch's, and the first step is 1.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gdtui.core.data import Floats
from gdtui.records import frozen_value

if TYPE_CHECKING:
    from gdtui.core.descent.ground import Ground

State = tuple[Floats, ...]


class Knobs(NamedTuple):
    rate: Floats
    momentum: float
    decay: float  # β
    rest: float  # 1 − β
    epsilon: float
    ground: "Callable[[], Ground]"


def gd(knobs: Knobs, step: int, g: Floats, theta: Floats) -> State:
    """θ ← θ − α·g"""
    return (theta - knobs.rate * g,)


def momentum(knobs: Knobs, step: int, g: Floats, theta: Floats, v: Floats) -> State:
    """v ← μ·v + g;  θ ← θ − α·v"""
    v = knobs.momentum * v + g
    return theta - knobs.rate * v, v


def nesterov(knobs: Knobs, step: int, g: Floats, theta: Floats, v: Floats) -> State:
    """v ← μ·v + g;  θ ← θ − α·(g + μ·v)"""
    v = knobs.momentum * v + g
    return theta - knobs.rate * (g + knobs.momentum * v), v


def adagrad(knobs: Knobs, step: int, g: Floats, theta: Floats, s: Floats) -> State:
    """s ← s + g²;  θ ← θ − α·g / (√s + ε)"""
    s = s + g * g
    return theta - knobs.rate * g / (np.sqrt(s) + knobs.epsilon), s


def rmsprop(knobs: Knobs, step: int, g: Floats, theta: Floats, s: Floats) -> State:
    """s ← β·s + (1 − β)·g²;  θ ← θ − α·g / (√s + ε)"""
    s = knobs.decay * s + knobs.rest * g * g
    return theta - knobs.rate * g / (np.sqrt(s) + knobs.epsilon), s


def adam(knobs: Knobs, step: int, g: Floats, theta: Floats, m: Floats, s: Floats) -> State:
    """m ← 0.9·m + 0.1·g;  s ← β·s + (1 − β)·g²;  θ ← θ − α·m̂ / (√ŝ + ε)"""
    m = 0.9 * m + 0.1 * g
    s = knobs.decay * s + knobs.rest * g * g
    m_hat, s_hat = m / (1 - 0.9**step), s / (1 - knobs.decay**step)
    return theta - knobs.rate * m_hat / (np.sqrt(s_hat) + knobs.epsilon), m, s


def line_search(knobs: Knobs, step: int, g: Floats, theta: Floats, length: Floats) -> State:
    """ℓ ← the length with the least loss at θ − ℓ·g;  θ ← θ − α·ℓ·g"""
    length = np.full_like(theta, knobs.ground().best_length(theta, g))
    return theta - knobs.rate * length * g, length


def newton(knobs: Knobs, step: int, g: Floats, theta: Floats, d: Floats) -> State:
    """d ← H⁻¹·g;  θ ← θ − α·d"""
    d = knobs.ground().newton_move(theta, g)
    return theta - knobs.rate * d, d


def _plain_gain(knobs: Knobs, step: int) -> Floats:
    return knobs.rate


def _momentum_gain(knobs: Knobs, step: int, v: Floats) -> Floats:
    return knobs.rate / (1 - knobs.momentum)


def _adaptive_gain(knobs: Knobs, step: int, s: Floats) -> Floats:
    return np.asarray(knobs.rate / (np.sqrt(s) + knobs.epsilon))


def _adam_gain(knobs: Knobs, step: int, m: Floats, s: Floats) -> Floats:
    return _adaptive_gain(knobs, step, s / (1 - knobs.decay**step))


def adam_working(knobs: Knobs, step: int, m: Floats, s: Floats) -> dict[str, Floats]:
    """Name the numbers between Adam's memory and its move."""
    m_share, s_share = np.full_like(m, 1 - 0.9**step), np.full_like(s, 1 - knobs.decay**step)
    return {"m_share": m_share, "s_share": s_share, "m_hat": m / m_share, "s_hat": s / s_share}


@frozen_value
class Optimizer:
    """`working` shows an update; in it, `v0` is v before the step and `v` is v after."""

    update: Callable[..., State]
    memory: tuple[str, ...]
    working: tuple[str, ...]
    # A linear optimiser is stable while rate × curvature stays below this function of μ.
    stable_below: Callable[[float], float] | None = None
    # An adaptive one moves about its rate a step: this share of the way to go suits it.
    stride: float | None = None
    uses_momentum: bool = False
    # This names any more numbers that `working` shows, from the knobs, step and new memory.
    between: Callable[..., dict[str, Floats]] | None = None
    # From the same, how far a steady gradient of 1 moves it. λ·Σ|w| shrinks by λ times that.
    gain: Callable[..., Floats] | None = None
    decay: float | None = None
    epsilon: float | None = None
    # A guided one asks the whole loss how far to go, so its usual rate is 1.
    guided: bool = False


_VELOCITY = "v ← {mu}×{v0} + {g} = {v}"
_ADAPTED = "{name} ← {theta0} − {rate}×{g}/√{s} = {theta}"
OPTIMIZERS = {
    "gd": Optimizer(
        gd, (), ("{name} ← {theta0} − {rate}×{g} = {theta}",), lambda mu: 2, gain=_plain_gain
    ),
    "momentum": Optimizer(
        momentum,
        ("v",),
        (_VELOCITY, "{name} ← {theta0} − {rate}×{v} = {theta}"),
        lambda mu: 2 * (1 + mu),
        uses_momentum=True,
        gain=_momentum_gain,
    ),
    "nesterov": Optimizer(
        nesterov,
        ("v",),
        (_VELOCITY, "{name} ← {theta0} − {rate}×({g} + {mu}×{v}) = {theta}"),
        lambda mu: 2 * (1 + mu) / (1 + 2 * mu),
        uses_momentum=True,
        gain=_momentum_gain,
    ),
    "adagrad": Optimizer(
        adagrad,
        ("s",),
        ("s ← {s0} + {g}² = {s}", _ADAPTED),
        stride=1 / 2,
        gain=_adaptive_gain,
        epsilon=1e-10,
    ),
    "rmsprop": Optimizer(
        rmsprop,
        ("s",),
        ("s ← {decay}×{s0} + {rest}×{g}² = {s}", _ADAPTED),
        stride=1 / 100,
        gain=_adaptive_gain,
        decay=0.99,
        epsilon=1e-8,
    ),
    "adam": Optimizer(
        adam,
        ("m", "s"),
        (
            "m ← 0.9×{m0} + 0.1×{g} = {m}",
            "s ← {decay}×{s0} + {rest}×{g}² = {s}",
            "m̂ = m/{m_share}, ŝ = s/{s_share}",
            "{name} ← {theta0} − {rate}×{m_hat}/√{s_hat} = {theta}",
        ),
        stride=1 / 10,
        between=adam_working,
        gain=_adam_gain,
        decay=0.999,
        epsilon=1e-8,
    ),
    "line-search": Optimizer(
        line_search,
        ("length",),
        ("least loss at ℓ = {length}", "{name} ← {theta0} − {rate}×{length}×{g} = {theta}"),
        guided=True,
    ),
    "newton": Optimizer(
        newton,
        ("d",),
        ("∂{name} = {slope}, H⁻¹g = {d}", "{name} ← {theta0} − {rate}×{d} = {theta}"),
        guided=True,
    ),
}
