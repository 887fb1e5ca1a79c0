"""An answer's rows are declared as a dataclass, from which its frame takes its columns."""

from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints


def schema_for(row_type: type) -> dict[str, Any]:
    """The Python type of each field, which polars turns into its own."""
    return {name: _column_type(hint) for name, hint in get_type_hints(row_type).items()}


def _column_type(hint: Any) -> Any:
    if get_origin(hint) is UnionType:
        return next(each for each in get_args(hint) if each is not NoneType)
    return str if get_origin(hint) is Literal else hint
