"""Everything that decides a run, with no choice left open."""

from dataclasses import dataclass

Values = tuple[float, ...]


@dataclass(frozen=True)
class Settings:
    start: Values  # in the data's units
    rate: Values  # one for each parameter, in the scale's units
    scale: str = "raw"
    loss: str = "mse"
    delta: float | None = None  # Huber's
    gradient: str = "exact"
    h: float = 1e-5
    optimizer: str = "gd"
    momentum: float = 0.9
    batch: int | None = None  # None is every row
    seed: int = 0
