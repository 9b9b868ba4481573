"""What every layer may say: an input error, progress, a formatted number, users' text made safe."""

import math
import re
from collections.abc import Callable, Iterable

Progress = Callable[[str, float], None]
"""Told what is being done and the share finished. It may raise Cancelled to stop the work."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(ValueError):
    """Bad input. The message names the cause and the fix.

    Where one option would settle it, `option` is that option's field name and `choices` maps
    each of its values to a description, so that the app can ask instead.
    """

    def __init__(
        self, message: str, option: str | None = None, choices: dict[str, str] | None = None
    ) -> None:
        super().__init__(plain(message))
        self.option = option
        self.choices = choices or {}


class Cancelled(Exception):
    """The user stopped a long piece of work."""


def quiet(task: str, share: float) -> None:
    """The Progress that tells nobody."""


def plain(text: str) -> str:
    """Users' text without the characters that would steer a terminal."""
    return _CONTROLS.sub(" ", text)


def number(value: float, digits: int = 6) -> str:
    """A number to so many significant digits, so that 4e-9 never reads as 0."""
    if not math.isfinite(value):
        return "overflow"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if not exponent:
        return mantissa
    scientific = f"{mantissa}e{int(exponent)}"
    whole = f"{value:.0f}" if 0 < int(exponent) < 15 else scientific + " "
    return whole if len(whole) <= max(len(scientific), 4) else scientific


def fitted(value: float, width: int, digits: int = 6) -> str:
    """A number with as many of those digits as fit in the width."""
    while len(text := number(value, digits)) > width and digits > 1:
        digits -= 1
    return text


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def listed(names: Iterable[str], most: int = 12) -> str:
    """Names for a sentence, cut short where a file has hundreds."""
    everyone = list(names)
    rest = len(everyone) - most
    return ", ".join(everyone[:most]) + (f" and {rest:,} more" if rest > 0 else "")
