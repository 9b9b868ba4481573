"""Fits a chart's legend into one line."""

from collections.abc import Iterator, Sequence

from gdtui.charts.description import BANDS, Chart, ColourScale, Series
from gdtui.charts.drawing.canvas import Span, spans_width
from gdtui.text.numbers import number

Item = ColourScale | Series


def legend_of(chart: Chart, room: int) -> tuple[list[Span], list[Series]]:
    """Return the line, and the series that it has no room to name."""
    items = next((each for each in _ever_shorter(chart) if spans_width(_spans(each)) <= room), [])
    unnamed = [item for item in chart.legend if isinstance(item, Series) and item not in items]
    return _spans(items), unnamed


def _ever_shorter(chart: Chart) -> Iterator[Sequence[Item]]:
    """The names go all together, since Compare also has them: beside a scale first, else last."""
    scales = [item for item in chart.legend if isinstance(item, ColourScale)]
    if scales:
        yield [*chart.legend, *chart.remarks]
    for kept in range(len(chart.remarks), -1, -1):
        yield [*(scales or chart.legend), *chart.remarks[:kept]]
    bare = [item._replace(label="") for item in chart.legend if isinstance(item, Series)]
    for kept in range(len(bare), 0, -1):
        yield bare[:kept]


def _spans(items: Sequence[Item]) -> list[Span]:
    spans: list[Span] = []
    for item in items:
        if spans:
            spans.append((" ", "text", ""))
        if isinstance(item, Series):
            words = f"{item.marker} {item.label}".strip() if item.marker else f"({item.label})"
            spans.append((words, item.ink, ""))
        else:
            spans.append((f"{item.name} {number(item.edges[0], 3)} ", "dim", ""))
            spans += [(" ", "text", f"{item.ramp}{band}") for band in range(BANDS)]
            spans.append((f" {number(item.edges[-1], 3)}", "dim", ""))
    return spans
