"""Labels, column names and parameters as JSON that keeps their types, and validated arrays."""

import datetime
import enum
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from gnb.errors import ModelFileError
from gnb.model.priors import convert_labeled_series

# Parsed JSON has no static type: readers validate it, and `deserialize_model` reports the errors.
type JsonValue = Any
type JsonObject = dict[str, JsonValue]

# Tag: (type, conversion to a string, conversion back).
_STRING_CODECS: dict[str, tuple[type, Callable[..., str], Callable[[str], object]]] = {
    "float": (float, repr, float),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "decimal": (Decimal, str, Decimal),
    "timestamp": (datetime.datetime, lambda value: value.isoformat(), pd.Timestamp),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.isoformat, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, lambda value: pd.Timedelta(value).isoformat(), pd.Timedelta),
}


def encode_value(value: object) -> JsonValue:
    """Return a JSON value unchanged, and any other as {"its type": content}."""
    value = convert_labeled_series(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value])[0]
    elif isinstance(value, np.generic):
        value = value.item()
    is_finite_float = type(value) is float and math.isfinite(value)
    if is_finite_float or (
        isinstance(value, str | int | None) and not isinstance(value, enum.Enum)
    ):
        return value
    if isinstance(value, list | np.ndarray | pd.Series):
        return [encode_value(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode_value(list(value))}
    if isinstance(value, Mapping):
        return {"mapping": [[encode_value(key), encode_value(item)] for key, item in value.items()]}
    if isinstance(value, pd.Interval):
        return {"interval": encode_value([value.left, value.right, value.closed])}
    for tag, (value_type, to_string, _) in _STRING_CODECS.items():
        if isinstance(value, value_type):
            return {tag: to_string(value)}
    raise ModelFileError(
        f"{value!r} cannot be saved, since JSON has no {type(value).__name__}. "
        "Use strings or numbers for labels, categories and column names."
    )


def decode_value(stored: JsonValue) -> JsonValue:
    """Invert `encode_value`."""
    if isinstance(stored, list):
        return [decode_value(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((tag, content),) = stored.items()
    match tag:
        case "tuple":
            return tuple(decode_value(content))
        case "mapping":
            return dict(decode_value(content))
        case "interval":
            return pd.Interval(*decode_value(content))
    return _STRING_CODECS[tag][2](content)


@dataclass(frozen=True)
class JsonReader:
    """The `StatisticsReader` of one JSON object."""

    stored: JsonObject

    def __contains__(self, key: str) -> bool:
        return key in self.stored

    def read_array(self, key: str, shape: tuple[int, ...], minimum: float = 0.0) -> np.ndarray:
        """Return finite numbers of this shape, none below `minimum`."""
        array = np.array(self.stored[key], dtype=np.float64)
        if array.shape != shape:
            raise ValueError(f"{key!r} must have shape {shape}, got {array.shape}")
        is_invalid = ~(np.isfinite(array) & (array >= minimum))
        if is_invalid.any():
            raise ValueError(
                f"{key!r} must contain finite values >= {minimum}, got {array[is_invalid][0]}"
            )
        return array

    def read_distinct_values(self, key: str) -> list[Hashable]:
        """Return a list without duplicates."""
        values = decode_value(self.stored[key])
        if not isinstance(values, list) or len(set(values)) != len(values):
            raise ValueError(f"{key!r} must be a list of distinct values")
        return values
