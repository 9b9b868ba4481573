"""What a loop's print() wrote, such as `step 10: a=0.41, b=2.5`, as families of like lines.

Lines that differ only in their digits have one shape. Each shape is read once, and its numbers
are then cut from all of its lines together, so a million lines cost little more than their bytes.
"""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from gdtui.checking.log.names import STEP_WORDS, is_aside, is_loss, is_parameter, is_step
from gdtui.core.data import Indices, Numbers
from gdtui.records import frozen

_TOKEN = re.compile(
    # What is passed over: colours, what numpy and PyTorch put around a number, the total in
    # `epoch 3/100`, dates, times, percentages, powers, R's indices and what f(x) is of.
    r"\x1b\[[\d;]*m|np\.float\d+|\b(?:tensor|array)\b|(?:dtype|grad_fn|device|shape)=[^,)]+"
    r"|(?:/ ?| of )\d+(?![\w.])|\d{4}-\d\d-\d\d|\d\d:\d\d(?::\d\d(?:[.,]\d+)?|(?=[<,]))"
    r"|\d[\d.]*(?:(?:m?s|it)\b(?:/\w+)?| ?%)|\^\d|\[\d+,\]|\[,\d+\]|(?<=\d)(?:st|nd|rd|th)\b"
    r"|gradient descent|(?<=\b[fjel])\([a-zθ][\w, ]*\)"
    r"|(?P<number>(?<=[ =])-?\d{1,3}(?:,\d{3})+(?:\.\d+)?(?![\d.]|,\S)"
    r"|(?:(?<=x )- |[-+])?(?:(?:\d+\.?\d*|(?<!\.)\.\d+)(?:e[-+]?\d+)?|(?:nan|inf(?:inity)?)\b))"
    r"|(?P<word>[a-zα-ω_]+(?:\d+(?![\d.]*\.\d)[a-z_]*|\[\d+\](?= ?[=:]))?|[^\W\da-z]+)",
    re.I,
)
# `10 iterations`, unless the word has a count of its own, as in `epoch 3 step 40`.
_COUNTED = re.compile(rf"(?:st|nd|rd|th)? *({STEP_WORDS})s?\b(?!\W*\d+(?![\d.e]))", re.I)
_NEXT_MATRIX_ROW = re.compile(r"\],?\n +\[(?=[-+\d ]|nan|inf)(?![^\n\]]*\] *[^\]\s,])")
_NEXT_ROW_IN_R = re.compile(r"\n *\[(?!1,)\d+,\]")
_OPENING = re.compile(r"start|init|begin|before|初期|開始", re.I)


class Wording(NamedTuple):
    titles: tuple[str, ...]  # one for each number, and empty where it has no name
    words: str
    brackets: bool


@frozen
class Family:
    wording: Wording
    lines: Indices
    spans: Indices  # (lines, numbers, 2): where each number begins and ends in the text
    text: bytes

    @property
    def is_opening(self) -> bool:
        return len(self.lines) == 1 and bool(_OPENING.search(self.wording.words))

    @property
    def named(self) -> int:
        """So many of its numbers have the name of a parameter or a loss."""
        return sum(is_loss(title) or is_parameter(title) for title in self.wording.titles)

    def column(self, place: int) -> pa.Array:
        # Between each number and the next lies the rest of the text, which is then left out.
        return _strings(self.text, self.spans[:, place].ravel())[::2]


def families(text: str) -> list[Family]:
    """Group the lines that hold numbers by their wording, in the order that they first come."""
    for sign, next_row in (("]", _NEXT_MATRIX_ROW), (",]", _NEXT_ROW_IN_R)):
        text = next_row.sub(" ", text) if sign in text else text
    content = (text + "\n").encode(errors="replace")
    shapes, origins = _without_digits(content)
    starts = np.append(0, np.flatnonzero(np.frombuffer(shapes, np.uint8) == ord("\n")) + 1)
    kinds = _strings(shapes, starts).dictionary_encode().indices.to_numpy()
    by_kind = np.argsort(kinds, kind="stable")
    found: dict[Wording, list[tuple[Indices, Indices]]] = defaultdict(list)
    for lines in np.split(by_kind, np.cumsum(np.bincount(kinds))[:-1]):
        places = origins[starts[lines[0]] : starts[lines[0] + 1]]
        wording, spans = _read(content[places[0] : places[-1]].decode())
        if spans:
            in_shape = np.searchsorted(places - places[0], spans)
            found[wording].append((lines, origins[starts[lines, None, None] + in_shape]))
    merged = []
    for wording, parts in found.items():
        lines, all_spans = (np.concatenate(each) for each in zip(*parts, strict=True))
        order = np.argsort(lines, kind="stable")
        merged.append(Family(wording, lines[order], all_spans[order], content))
    return merged


def _without_digits(content: bytes) -> tuple[bytes, Numbers]:
    """Write each run of digits as one 0, and say where each byte that is left came from."""
    data = np.frombuffer(content, np.uint8)
    digits = data - np.uint8(ord("0")) < 10
    kept = ~(digits & np.roll(digits, 1))
    shapes = data[kept]
    places = np.flatnonzero(digits[kept])
    before, after = shapes[places - 1], shapes[places + 1]
    # The digit in `theta1` or `w[1]` is part of a name.
    named = (before >= ord("_")) | (before == ord("[")) & (after == ord("]"))
    shapes[places[~named]] = ord("0")
    return shapes.tobytes(), np.arange(len(data), dtype=np.uint32)[kept]


def _strings(content: bytes, offsets: Indices) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int64)), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def _read(line: str) -> tuple[Wording, list[tuple[int, int]]]:
    """Find a line's wording, and the bytes at which each of its numbers begins and ends."""
    before: list[list[str]] = [[]]
    spans, counted_until = [], 0
    for token in _TOKEN.finditer("" if line.startswith("# ") else line):
        if token["word"] and token.start() >= counted_until:
            before[-1].append(token["word"])
        elif token["number"]:
            spans.append((len(line[: token.start()].encode()), len(line[: token.end()].encode())))
            counted = _COUNTED.match(line, token.end())
            if counted and token["number"].replace(",", "").isdigit():
                before[-1].append(counted[1])
                counted_until = counted.end()
            before.append([])
    words = tuple(map(tuple, before))
    return Wording(_titles(words[:-1]), str(words), "[" in line or "(" in line), spans


@cache
def _titles(before: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    """Name each number from the words before it. In `a, b = 1, 2`, names wait their turn."""
    titles: list[str] = []
    waiting: list[str] = []
    names = [_names(words) for words in before]
    for place, words in enumerate(before):
        if names[place]:
            served = next((n for n, later in enumerate(names[place + 1 :]) if later), None)
            room = len(names) - place if served is None else served + 1
            # In `cost after step 10: 14.1`, the step comes first though it is named last.
            waiting = sorted(names[place][-room:], key=lambda name: not is_step(name))
        if waiting:
            titles.append(waiting.pop(0))
        elif words:
            titles.append(words[-1])
        else:
            in_a_list = titles and not is_step(titles[-1]) and not is_loss(titles[-1])
            titles.append(titles[-1] if in_a_list else "")
    return tuple(titles)


def _names(words: tuple[str, ...]) -> list[str]:
    """Pick the words that may name a number. `val loss` and `grad w` are names of their own."""
    if any(map(is_aside, words[-2:])) and not is_step(words[-1]) and words[-1].lower() != "value":
        return [" ".join(words[-2:] if is_aside(words[-2:][0]) else words[-1:])]
    return [word for word in words if is_step(word) or is_loss(word) or is_parameter(word)]
