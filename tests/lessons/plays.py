"""The keys that play each built-in lesson.

A step has a wrong move that must not end it, the right one, and words that must then be shown.
`down:NAME` goes down to that row of a dialog.
"""

from gdtui.tui.keys import BY_KEY

PLAYS = {
    "guessing": [
        ("g 2 enter 0.5 enter", "g 0.5 enter 2 enter", "4 − 7 = −3"),
        ("> 50 enter", "> 30 enter", "20.6"),
        ("", "> down enter", ""),
        ("g 0.6 enter 2 enter", "g 0.4 enter 2 enter", 'lower it". The MSE fell from 20.6 to 14.8'),
        ("g 0.45 enter 2 enter", "g 0.4 enter 2.8 enter", "a = 0.4 and b = 2.8, scores 14.16"),
        (
            "! enter",
            "! down enter",
            "a = 0.41, b = 2.5, with an MSE of 14.14. Your best is 0.02 above",
        ),
    ],
    "step": [
        ("> 74 enter", "> (4+17+10+20+23)/5 enter", "14.8 too low"),
        ("0.2 enter", "0.4 enter", "−29.6"),
        ("> 5.92 enter", "> 2.96 enter", "−1052"),
        ("", "> 100 enter", ""),
        ("p", "n", "You said 100, and at step 1 it is 28.7"),
        ("y", "v", "map"),
        ("n", "nnnnnnnn", "At step 10"),
        ("N", "e", "At step 357, a = 0.41 and b = 2.5"),
    ],
    "rate": [
        ("nnn", "e", "622 steps"),
        ("", "> 60 enter", ""),
        ("e r", "a 0.0001 enter e", "You said 60, and it took 56."),
        ("", "> down enter", ""),
        ("nnnn", "n", "zigzag, but settle"),
        ("nnnnn r", "] nnnnn", "At a rate of 0.0016, a step covers 352%"),
        ("n r", "a 0.00045 enter n", "One step at 0.00045 gave 15.3"),
    ],
    "scaling": [
        ("n p", "N", "to 15.26"),
        ("", "> 100 enter", ""),
        ("N", "e", "You said 100, and it took 76,007."),
        ("> 1 enter", "> 50 enter", "steeper"),
        ("n", "s", "one rate, 0.1,"),
        ("N", "e", "62 steps in place of 76,007"),
        ("N", "s e", "It took 73 steps"),
    ],
    "momentum": [
        ("N", "e", "76,007"),
        ("> 4 enter", "> 10 enter", "1 / (1 − μ)"),
        ("N", "e", "7,478 steps in place of 76,007"),
        ("", "> enter", ""),
        ("N", "e", "it took 167."),
        (", down:momentum 0.8 enter e", ", down:momentum 0.3 enter e", "With μ = 0.3"),
        ("e r", "R e", "The first home was"),
    ],
    "outliers": [
        ("> enter", "> turned enter", "slope is -0.4713"),
        ("O down m u up", "m", "slope is now 1.846"),
        (", down:loss s enter", ", down:loss right enter", "slope is now 1.241"),
        ("", "> jitter enter", ""),
        ("NNNN", "N", "jitter around it"),
        ("N [[[[", "NNNNNNNNN", "the excess is"),
    ],
    "curves": [
        ("nnn", "e", "c = 19.92"),
        ("> 22.4 enter", "> 20 enter", "19.9 degrees"),
        ("", "> enter", ""),
        ("N", "e", "MSE of 1.967 against the optimum's 0.1049"),
        ("y", "v", "local minimum"),
        ("g 1 enter 2.5 enter b e", "g 1 enter 1.5 enter b e", "From a = 1, b = 1.5"),
    ],
    "overfitting": [
        ("c down:degree 4 enter", "c down:degree 3 enter", "from 0.3035 to 0.09128"),
        ("", "> lower enter", ""),
        ("c down:degree 8 enter", "c down:degree 9 enter", "It is 0.04089, against 0.09128"),
        ("> 0.04 enter", "> 2.64 enter", "overfitting"),
        (", down:l2 0.00001 enter", ", down:l2 0.0001 enter", "the test loss is 0.07488"),
        ("", "> raise enter", ""),
        (", down:l2 0.1 enter", ", down:l2 1 enter", "It is 0.3172"),
    ],
    "classifying": [
        ("> 0 enter", "> 1/2 enter", "0.693"),
        ("> ten enter", "> twice enter", "no ceiling"),
        ("nnn", "e", "to 0.4655. If we say"),
        ("> 50 enter", "> 5.47/0.0823 enter", "decision boundary"),
        ("", "> 85 enter", ""),
        ("e", "c down:oral x enter e", "You said 85, and it is 92.5%"),
        ("> 0.9 enter", "= 70, space 50 enter > 0.5226 enter", "logistic regression"),
    ],
}


def play(app, keys):
    """Send each word's keys at once, so that the screen is painted once for them all."""
    for word in keys.split():
        if word.startswith("down:"):
            dialog = app.session.dialog
            labels = [row.label for row in dialog.rows if row.shown]
            here = labels.index(dialog.rows[dialog.cursor].label)
            app.send(*["down"] * (labels.index(word.removeprefix("down:")) - here))
        else:
            app.send(*([word] if word in BY_KEY else word))
        app.wait()
    return app.text
