"""Many cells held without a Python string for each."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Indices
from gdtui.records import frozen

Bytes = NDArray[np.uint8]


class LazyCells(Sequence[str]):
    """Cells that become strings only when they are looked at."""

    @abstractmethod
    def cell(self, row: int) -> str: ...

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        return self.cell(rows) if isinstance(rows, int) else list(map(self.cell, rows))


@frozen
class Packed(LazyCells):
    """Each cell is a stretch of one buffer of UTF-8."""

    data: Bytes
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Packed | None":
        """Packs cells, unless that would lose a line break or the mark of a stored number."""
        if set(map(type, cells)) != {str}:
            return None
        data = np.frombuffer(("\n".join(cells) + "\n").encode(), np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        return cls(data, np.append(0, ends[:-1] + 1), ends) if len(ends) == len(cells) else None

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return (data[start:end].decode() for start, end in spans)

    def cell(self, row: int) -> str:
        return self.data[self.starts[row] : self.ends[row]].tobytes().decode()

    def take(self, rows: Indices) -> "Packed":
        return Packed(self.data, self.starts[rows], self.ends[rows])


@frozen
class Coded(LazyCells):
    """Each cell is a position among the distinct ones, which are in order of appearance."""

    distinct: Sequence[str]
    codes: Indices

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Coded":
        if isinstance(cells, Coded):
            return cells
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(text, len(seen)) for text in cells], np.intp)
        return cls(list(seen), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, row: int) -> str:
        return self.distinct[int(self.codes[row])]
