"""The rows to fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_PARAMETERS = 100


@dataclass(frozen=True, eq=False)
class Data:
    """Finite numbers in columns of one length. Columns are shared, so never written to."""

    x: tuple[Floats, ...]
    y: Floats
    x_names: tuple[str, ...]
    y_name: str

    def __len__(self) -> int:
        return len(self.y)
