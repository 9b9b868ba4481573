"""The loss along one parameter: the current point, its tangent, and where the next step lands."""

import numpy as np

from gdtui.charts.axes import around, round_above
from gdtui.charts.picture import ChartView, Picture, Size, look
from gdtui.charts.plot import framed
from gdtui.charts.window import pair_of, window_on
from gdtui.lab.lab import Lab, Subject
from gdtui.messages import number

_POINTS = 33


def draw(lab: Lab, view: ChartView, size: Size) -> Picture:
    run, step, pair = lab.run, lab.step, pair_of(lab, view)
    loss, along = run.loss, pair[0]
    x_axis = window_on(lab, run.frame, pair).axis(0)
    point, (gradient, (landing, *_)) = run.points[step], run.update(step)
    x = np.append(np.linspace(x_axis.low, x_axis.high, _POINTS), [point[along], landing[along]])
    points = np.tile(point, (len(x), 1))
    points[:, along] = x
    heights = loss.least + loss.sketch(run.frame.whiten(points))
    # As high as the bowl is at the window's edge, unless the point is higher still.
    edge = loss.optimum.white + run.frame.to_white[:, along] * (x_axis.high - x_axis.low) / 2
    top = 1.3 * (loss.least + float(loss.sketch(edge)))
    top = top if 0 < 0.9 * top >= heights[-2] else round_above(1.2 * heights[-2])
    plot = framed(size, x_axis, around(0, top, loss.label, margin=0.04))
    plot.line(x[:_POINTS], heights[:_POINTS], "data")
    with np.errstate(all="ignore"):
        ends = point[along] + np.array([-0.25, 0.25]) * (x_axis.high - x_axis.low)
        plot.line(ends, heights[-2] + gradient[along] * (ends - point[along]), "guess")
    marker, ink = look(Subject("run", lab.active))
    plot.mark(x[-1], heights[-1], "×", "optimum")
    plot.mark(x[-2], heights[-2], marker, ink)
    key = [(f"{marker} now", ink, ""), ("× next", "optimum", "")]
    key.append((f"─ slope {number(gradient[along], 4)}", "guess", ""))
    return Picture(plot, key + [("scaled", "dim", "")] * (run.settings.scale != "raw"))
