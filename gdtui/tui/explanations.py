"""What the focused pane shows, in plain words. The pages are in explanations.md."""

from pathlib import Path

from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import class_names
from gdtui.tui.layout import PINNED, chart_in
from gdtui.tui.view import View

_LOSSES = {
    "mse": "The **MSE**, or mean squared error, is the score: square each row's error, and take "
    "the mean.",
    "half-mse": "**MSE/2** is the score: square each row's error, take the mean, and halve it.",
    "sse": "The **SSE** is the score: square each row's error, and add them up.",
    "mae": "The **MAE** is the score: the mean size of the rows' errors.",
    "huber": "The **Huber** loss is the score: the mean of half of each error's square, except "
    "that past δ an error counts only in proportion, so a wild row pulls less.",
    "log-loss": "The **log loss** is the score: the mean of −log of the probability given to each "
    "row's true class.",
    "function": "The function's value, **f**, is the score.",
}
_OPTIMA = {
    "hidden": "The **optimum**, which has the lowest score, is hidden until you press `!`.",
    "none": "There is no **optimum** here: the score can always fall further.",
    "best-found": "The **optimum** ★ has the lowest score that a search found. If you beat it, "
    "it moves.",
}
_SURE_OPTIMUM = "The **optimum** ★ has the lowest score that any parameters can reach."
_CAPTIONS = {
    "Fit": "The data, and what each line predicts.",
    "Loss": "The loss, here {score}, after each step.",
    "Landscape": "A map of {score} over the parameters, and the descent's path.",
    "Slice": "How {score} changes as one parameter moves, and its slope.",
    "Surface": "The height is {score}, and the descent walks downhill.",
    "Response": "The data over two of its x, with y as colour.",
    "Residuals": "Each row's error: the real y less the predicted one.",
    "Overfit": "The loss on fitted and on held-out rows, as the model gets freer.",
}


def caption(lab: Lab, chart: str) -> str:
    score = f"the {lab.loss.label}" if lab.study.has_rows else lab.loss.label
    return _CAPTIONS[chart].format(score=score)


def explanation(lab: Lab, view: View) -> tuple[str, str]:
    """Give the page's title and its Markdown, which holds none of the user's text."""
    is_chart = view.active in (*PINNED, "chart")
    title = topic = chart_in(view.active, lab, view) if is_chart else view.active.title()
    if class_names(lab):
        topic = {"Data": "Classes", "Fit": "Boundary"}.get(title, title)
    elif title == "Data" and not lab.study.has_rows:
        title = topic = "Function"
    elif title == "Fit" and lab.study.fitted and len(lab.model.data.x) > 1:
        topic = "Predictions"
    if title == "Compare" and len(lab.runs) > 1:
        topic = "Race"
    pages = _pages()
    loss = _LOSSES[lab.loss.name if lab.study.fitted else "mse"]
    if lab.study.fitted and lab.race.runs[lab.active].objective.penalty:
        loss += " The **penalty**, a price on large weights, is added to make the **total**."
    if lab.study.fitted and lab.study.dataset.test is not None:
        loss += " Rows marked ○ are held out of it, and **test** is the loss on those alone."
    kind = "hidden" if lab.blind else lab.objective.optimum.kind if lab.runs else "exact"
    return title, pages.get(topic, pages["Chart"]).format(
        loss=f"{loss} Lower is better.", optimum=_OPTIMA.get(kind, _SURE_OPTIMUM)
    )


def _pages() -> dict[str, str]:
    text = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    pages = (page.partition("\n") for page in f"\n{text}".split("\n# ")[1:])
    return {title: body.strip() for title, _, body in pages}
