"""The help's page on what gradient descent does."""

PRIMER = [
    "A line and its error",
    "  A line y = a·x + b predicts a y for every row. The error is the actual y less the predicted "
    "one. Square the errors and take their mean: that is the MSE, and Data works it out. The "
    "optimum is the (a, b) with the least MSE. Press g and see how close you can get.",
    "",
    "Walking downhill",
    "  Picture the MSE as a bowl over every (a, b). The gradient is the slope of that bowl along "
    "each parameter:",
    "      ∂E/∂a = −2·mean(x·error)      ∂E/∂b = −2·mean(error)",
    "  A step moves each parameter against its slope, times the rate α:",
    "      a ← a − α·∂E/∂a               b ← b − α·∂E/∂b",
    "  The log shows the next step with its numbers filled in. Press n to take it, and v to watch "
    "from the Landscape or the Slice.",
    "",
    "The rate",
    "  Too small, and the descent crawls. Too large, and each step overshoots by more than the "
    "last: it diverges. Try [ and ].",
    "",
    "Scaling",
    "  Where x is large or far from zero, the bowl is a narrow valley, and a rate that is safe "
    "across it is slow along it. Scaling the data (s) makes it round.",
]
