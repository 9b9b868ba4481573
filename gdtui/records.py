"""Frozen dataclasses that are quick to define.

Python compiles six methods for each frozen dataclass, which for all of gdtui's took a fifth of a
command's time. Here only __init__ is compiled, and it is mypy that holds the fields frozen.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Make a dataclass whose instances are each equal only to itself."""
    # Without a docstring, dataclass would work one out from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(eq=False, repr=False)(cls)
    if "__repr__" not in vars(cls):
        made.__repr__ = _shown
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_value(cls: type[T]) -> type[T]:
    """Make a dataclass whose instances are equal if their fields are."""
    made: Any = frozen(cls)
    parts = attrgetter("__class__", *(each.name for each in fields(made)))
    made.__eq__ = lambda self, other: type(other) is type(self) and parts(self) == parts(other)
    made.__hash__ = lambda self: hash(parts(self))
    return cls


def _shown(self: Any) -> str:
    parts = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self))
    return f"{type(self).__name__}({', '.join(parts)})"
