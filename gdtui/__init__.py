"""Step gradient descent on a regression, and compare guesses with the optimum."""
