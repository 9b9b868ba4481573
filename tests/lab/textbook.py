"""A fit and its descent as docs/mathematics.md describes them, written without gdtui."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

FACTORS = {"mse": 1, "half-mse": 0.5, "sse": 1}


@dataclass
class Textbook:
    """θ is in the descent's coordinates. A bare function is one row, whose loss is its value."""

    predict: Callable  # from the parameters in the data's units, which may be complex
    y: np.ndarray
    sigma: np.ndarray
    settings: object
    to_data: np.ndarray
    to_weights: np.ndarray  # from θ to the weights that a penalty counts

    def rows_of(self, step):
        size, rows = self.settings.batch, len(self.y)
        if not size:
            return np.arange(rows)
        epoch, place = divmod(step, -(-rows // size))
        order = np.random.RandomState([self.settings.seed, epoch]).permutation(rows)
        return (order if self.settings.shuffle else np.arange(rows))[place * size :][:size]

    def scores(self, theta):
        """Give each row's loss, its slope and the curvature that Newton's method goes by."""
        loss, delta = self.settings.loss, self.settings.delta
        z = self.predict(self.to_data @ theta) / self.sigma
        r = z - self.y / self.sigma
        if loss == "function":
            return z, np.ones(1), np.zeros(1)
        if loss == "log-loss":
            p, q = 1 / (1 + np.exp(-z)), 1 / (1 + np.exp(z))
            return np.logaddexp(0, np.where(self.y, -z, z)), np.where(self.y, -q, p), p * q
        if loss == "mae":
            return abs(r), np.sign(r), 1 / np.maximum(abs(r), 1e-9 * abs(r).mean())
        if loss == "huber":
            scores = np.where(abs(r) <= delta, r * r / 2, delta * (abs(r) - delta / 2))
            return scores, r.clip(-delta, delta), np.minimum(1, delta / abs(r))
        return FACTORS[loss] * r * r, 2 * FACTORS[loss] * r, 2 * FACTORS[loss] + 0 * r

    def jacobian(self, theta):
        nudged = theta + 1e-60j * np.identity(len(theta))
        return (
            np.array([self.predict(self.to_data @ each).imag for each in nudged])
            * 1e60
            / self.sigma
        )

    def shares(self, rows):
        """Give what a row's loss counts for, and the part of a penalty that these rows bear."""
        return (1, len(rows) / len(self.y)) if self.settings.loss == "sse" else (1 / len(rows), 1)

    def smooth_loss(self, theta, rows):
        each, share = self.shares(rows)
        ridge = (self.settings.l2 or 0) * np.square(self.to_weights @ theta).sum()
        return each * self.scores(theta)[0][rows].sum() + share * ridge

    def loss(self, values):
        theta = np.linalg.solve(self.to_data, values)
        lasso = (self.settings.l1 or 0) * abs(self.to_weights @ theta).sum()
        return self.smooth_loss(theta, np.arange(len(self.y))) + lasso

    def gradient(self, theta, rows, kind):
        if kind == "exact":
            each, share = self.shares(rows)
            of_rows = self.jacobian(theta)[:, rows] @ self.scores(theta)[1][rows]
            return each * of_rows + share * self.ridge() @ theta
        h, back = self.settings.h, 1 if kind == "central" else 0
        changes = [
            self.smooth_loss(theta + nudge, rows) - self.smooth_loss(theta - back * nudge, rows)
            for nudge in h * np.identity(len(theta))
        ]
        return np.array(changes) / ((1 + back) * h)

    def ridge(self):
        return 2 * (self.settings.l2 or 0) * self.to_weights.T @ self.to_weights

    def hessian(self, theta):
        rows = np.arange(len(self.y))
        if self.settings.loss == "function":
            nudges = 1e-6 * np.identity(len(theta))
            ends = [[self.gradient(theta + s * n, rows, "exact") for n in nudges] for s in (1, -1)]
            return np.subtract(*ends) / 2e-6
        jacobian = self.jacobian(theta)
        return self.shares(rows)[0] * (jacobian * self.scores(theta)[2]) @ jacobian.T + self.ridge()

    def walk(self, theta, rate_at, steps, rounding=0):
        """Take steps with any optimiser but the line search, with so much error in a gradient."""
        settings, path = self.settings, [theta]
        name, mu, v, m, s = settings.optimizer, settings.momentum, 0, 0, 0
        beta = settings.decay or {"rmsprop": 0.99}.get(name, 0.999)
        epsilon = settings.epsilon or {"adagrad": 1e-10}.get(name, 1e-8)
        for t in range(steps):
            rows, rate, gain = self.rows_of(t), rate_at(t), 1
            g = self.gradient(theta, rows, settings.gradient)
            move = g = g + rounding * abs(g).max() * (g != 0)
            if name in ("momentum", "nesterov"):
                v, gain = mu * v + g, 1 / (1 - mu)
                move = v if name == "momentum" else g + mu * v
            elif name in ("adagrad", "rmsprop"):
                s = s + g * g if name == "adagrad" else beta * s + (1 - beta) * g * g
                gain = 1 / (np.sqrt(s) + epsilon)
                move = gain * g
            elif name == "adam":
                m, s = 0.9 * m + 0.1 * g, beta * s + (1 - beta) * g * g
                gain = 1 / (np.sqrt(s / (1 - beta ** (t + 1))) + epsilon)
                move = gain * m / (1 - 0.9 ** (t + 1))
            elif name == "newton":
                move = np.linalg.solve(self.hessian(theta), g)
            theta = theta - rate * move
            if settings.l1:
                costs = settings.l1 * self.shares(rows)[1] * abs(self.to_weights).sum(axis=0)
                theta = np.sign(theta) * np.maximum(abs(theta) - rate * gain * costs, 0)
            path.append(theta)
        return np.array(path)


def linear_scaling(terms, intercept, scale, sigma):
    """Map scaled coordinates to the data's units. The terms are rows, with any intercept last."""
    to_data, rows = np.identity(len(terms)), terms.shape[1]
    for place, term in enumerate(terms[: len(terms) - intercept] if scale != "raw" else ()):
        centre = np.average(term, weights=sigma**-2.0)
        spread = np.average((term - centre) ** 2, weights=sigma**-2.0) ** 0.5
        if scale == "standard-sample":
            spread *= (rows / (rows - 1)) ** 0.5
        if scale == "minmax":
            centre, spread = term.min(), np.ptp(term)
        to_data[place, place] = 1 / spread
        if intercept:
            to_data[-1, place] = -centre / spread
    return to_data
