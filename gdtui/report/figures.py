"""Columns of numbers that line up on the decimal point."""

import math
from collections.abc import Sequence
from functools import lru_cache

from gdtui.text.numbers import fitted, number

_LARGEST, _SMALLEST = 1e10, 1e-5  # Beyond these an exponent is easier to read than zeros.


def figure(value: float, width: int) -> str:
    """Align one number right after a space, with as many digits as fit."""
    text = fitted(value, width - 1, _digits(width))
    if text == "overflow" and width <= len(text):
        text = "inf"
    elif len(text) >= width and text.lstrip("-").startswith("0."):
        text = text.replace("0.", ".", 1)
    return (text if len(text) < width else "…").rjust(width)


def column(
    values: Sequence[float | None],
    width: int,
    enough: int = 3,
    anchors: Sequence[float] = (),
    even: bool = False,
) -> list[str]:
    """Write each value in that width, with the points in line. None is left blank.

    A value steps out of line if it would keep fewer than `enough` digits, or look like another.
    The `anchors` are values that may come later, so that the point need not move for them.
    In an `even` column, as in one that is added up, none has more decimals than the largest.
    """
    numbers = {value for value in values if value is not None}
    if even and (powers := _with_exponents(numbers, width)):
        return [("" if value is None else powers[value]).rjust(width) for value in values]
    lefts = {_left_of_point(value) for value in (*numbers, *anchors)}
    most = _decimals(max(map(abs, numbers), default=0), 6) if even else width
    lined: dict[float, str] = {}
    for left in sorted(lefts, reverse=True):
        if left < width and len(lined) < len(numbers):
            room = min(width - left - 2, most)
            texts = {
                each: text for each in numbers if (text := _fixed(each, left, room, width, enough))
            }
            lined = max(lined, _told_apart(texts, width), key=len)
    right = max(map(_right_of_point, lined.values()), default=0)

    def written(value: float) -> str:
        if value not in lined:
            return figure(value, width)
        return (lined[value] + " " * (right - _right_of_point(lined[value]))).rjust(width)

    return [" " * width if value is None else written(value) for value in values]


def contrasted(*values: float) -> list[str]:
    """Write numbers for a sentence: to four digits, or to as many more as tell them apart."""
    for digits in range(4, 13):
        texts = [number(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            return texts
    return [number(value, 4) for value in values]


def _with_exponents(numbers: set[float], width: int) -> dict[float, str]:
    """Where the largest number needs an exponent, all have one, so that the points stay in line."""
    largest = max(map(abs, numbers), default=0)
    if largest < 1e5 or not math.isfinite(sum(numbers)) or "e" not in figure(largest, width):
        return {}
    for decimals in range(min(width - 5, 5), 0, -1):
        parts = {each: f"{each:.{decimals}e}".split("e") for each in numbers}
        longest = max(len(str(int(power))) for _, power in parts.values())
        texts = {
            each: f"{digits}e{int(power):<{longest}}" for each, (digits, power) in parts.items()
        }
        if max(map(len, texts.values())) < width:
            return texts if len(set(texts.values())) == len(texts) else {}
    return {}


def _digits(width: int) -> int:
    return 10 if width >= 17 else 6


def _decimals(value: float, digits: int) -> int:
    """Count the decimals that give the value so many digits."""
    return digits - 1 - math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else 0


@lru_cache(maxsize=4096)
def _left_of_point(value: float) -> int:
    return len(f"{value:.6f}".partition(".")[0]) if abs(value) < _LARGEST else 1


@lru_cache(maxsize=4096)
def _right_of_point(text: str) -> int:
    """Count the point too."""
    return len(text) - text.index(".") if "." in text else 0


@lru_cache(maxsize=4096)
def _fixed(value: float, left: int, right: int, width: int, enough: int) -> str:
    """Write it with so many places around the point, or give nothing if it does not suit that."""
    if not value:
        return "0"
    if not _SMALLEST <= abs(value) < _LARGEST:
        return ""
    text = f"{value:.{max(min(_decimals(value, _digits(width)), right), 0)}f}"
    miss = abs(float(text) - value)
    if "." in text and miss <= 1e-13 * abs(value):
        # Only a rounded number keeps its last zeros, so 0.4100 is near 0.41 and not at it.
        text = text.rstrip("0").rstrip(".")
    if len(text) - _right_of_point(text) > left:
        return ""
    if right >= _decimals(value, enough):
        return text
    # It has too few digits, which is no loss if it could have no more on its own.
    return text if miss <= abs(float(fitted(value, width - 1, enough)) - value) * 1.001 else ""


def _told_apart(texts: dict[float, str], width: int) -> dict[float, str]:
    """Leave out the values that look alike here, and would not if each had the whole width."""
    if len(set(texts.values())) == len(texts):
        return texts
    alike: dict[str, list[float]] = {}
    for value, text in texts.items():
        alike.setdefault(text, []).append(value)
    return {
        value: text
        for text, group in alike.items()
        if len(group) == 1 or len({figure(value, width) for value in group}) == 1
        for value in group
    }
