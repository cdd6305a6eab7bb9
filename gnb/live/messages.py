"""The JSON that travels between a live view and its handler."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass

from gnb.errors import InputError
from gnb.i18n import Message

# What the visitor edits. It comes from the browser, so a handler validates what it reads.
type Value = Mapping[str, object]
# What a view draws: JSON types, NumPy arrays and dataclasses such as `FigureSpec`.
type Frame = Mapping[str, object]
type FrameHandler = Callable[[Value], Frame]


def _convert_to_json_type(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"A frame cannot hold a value of type {type(value).__name__}.")


def encode_message(message: object) -> str:
    """Return `message` as strict JSON, with null for NaN and the infinities."""
    try:
        return json.dumps(
            message, default=_convert_to_json_type, allow_nan=False, separators=(",", ":")
        )
    except ValueError:
        text = json.dumps(message, default=_convert_to_json_type)
        return encode_message(json.loads(text, parse_constant=lambda _name: None))


def read_number(value: Value, key: str, low: float, high: float) -> float:
    """Return `value[key]`, or raise `InputError` unless it is a number from `low` to `high`."""
    number = value.get(key)
    if isinstance(number, bool) or not isinstance(number, int | float) or not low <= number <= high:
        raise InputError(
            Message(
                "number_out_of_range",
                "{name} must be a number from {low:g} to {high:g}.",
                name=key,
                low=low,
                high=high,
            )
        )
    return float(number)


def cache_latest[T](compute: Callable[[Value], T]) -> Callable[[Value], T]:
    """Remember the result for the latest value, so that several handlers share one computation."""
    latest: tuple[Value, T] | None = None

    def compute_once(value: Value) -> T:
        nonlocal latest
        entry = latest  # The script thread and a worker thread can both be here.
        if entry is None or entry[0] != value:
            entry = latest = value, compute(value)
        return entry[1]

    return compute_once
