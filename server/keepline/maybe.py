"""For a record's field of its own type. As `"X | None"`, it would start Python's compiler, a tenth of a hook's time."""

from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    _Value = TypeVar("_Value")
    Maybe: TypeAlias = _Value | None
else:
    Maybe = list
