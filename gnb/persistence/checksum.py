"""Digests of a model's content, which tolerate tools that rewrite the JSON.

Tools such as jq and JavaScript have one number type, and write 1.0 as 1. That changes `sha256`,
so a file also has `sha256_numeric`, for which every number is a float.
"""

import hashlib
import json
import uuid
from collections.abc import Hashable, Iterator
from itertools import combinations, islice

from gnb.persistence.json_values import JsonObject, JsonValue

_MAX_EXACT_INTEGER = 2**53
# The search for a file without `sha256_numeric` stops after this many attempts or hashed bytes.
_MAX_ATTEMPTS = 5_000
_MAX_HASHED_BYTES = 2**31


def _to_canonical_json(value: JsonValue) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _compute_numeric_digest(digest: str, model_with_floats: JsonObject) -> str:
    # It covers `sha256`, so that damage to that field is still detected.
    return _compute_digest(digest + _to_canonical_json(model_with_floats))


def compute_checksums(model: JsonObject) -> dict[str, str]:
    """Return the digests of `model` by their keys in the file."""
    integers = []

    def parse_integer(text: str) -> float:
        integers.append(int(text))
        return float(text)

    canonical = _to_canonical_json(model)
    digest, with_floats = _compute_digest(canonical), json.loads(canonical, parse_int=parse_integer)
    # Such a tool would round a larger integer, and a rounded label must not pass as intact.
    if max(map(abs, integers), default=0) > _MAX_EXACT_INTEGER:
        return {"sha256": digest}
    return {"sha256": digest, "sha256_numeric": _compute_numeric_digest(digest, with_floats)}


def has_valid_checksum(document: JsonObject, content: bytes) -> bool:
    """Return whether `document`, parsed from `content`, holds the model that was saved."""
    digest = document["sha256"]
    if _compute_digest(_to_canonical_json(document["model"])) == digest:
        return True
    with_floats = json.loads(content, parse_int=float)["model"]
    if "sha256_numeric" in document:
        return _compute_numeric_digest(digest, with_floats) == document["sha256_numeric"]
    return digest in map(_compute_digest, _iter_original_texts(with_floats))


class _AmbiguousNumbers:
    """Replaces whole numbers that may have been int or float with placeholders."""

    def __init__(self) -> None:
        self.marker = uuid.uuid4().hex
        # Per placeholder: its value, and a key that it shares with numbers of the same origin.
        self.numbers: list[tuple[float, Hashable]] = []
        self.usually_float: set[Hashable] = set()

    def replace_numbers(self, value: JsonValue, key: Hashable, is_usually_float: bool) -> JsonValue:
        """Return `value` with placeholders for all of its whole numbers."""
        if isinstance(value, list):
            return [self.replace_numbers(item, key, is_usually_float) for item in value]
        if isinstance(value, dict):
            return {
                tag: self.replace_numbers(item, key, is_usually_float)
                for tag, item in value.items()
            }
        if not (isinstance(value, float) and value.is_integer()):
            return value
        if is_usually_float:
            self.usually_float.add(key)
        self.numbers.append((value, key))
        return f"{self.marker}{len(self.numbers) - 1}{self.marker}"

    def replace_parameters(self, parameters: JsonObject) -> None:
        """Replace numbers in place. A parameter's type depends on its name and value."""
        for name, value in parameters.items():
            if isinstance(value, dict) and "mapping" in value:
                for pair in value["mapping"]:
                    pair[0] = self.replace_numbers(
                        pair[0], "labels" if name == "priors" else "names", False
                    )
                    pair[1] = self.replace_numbers(pair[1], (name, str(pair[1])), True)
            else:
                parameters[name] = self.replace_numbers(value, (name, str(value)), name != "ddof")


def _mark_ambiguous_numbers(model: JsonObject) -> tuple[_AmbiguousNumbers, set[Hashable]]:
    """Modify a model whose numbers are all floats. Also return the keys of its categories."""
    numbers = _AmbiguousNumbers()
    category_keys: set[Hashable] = set()
    model["columns"] = numbers.replace_numbers(model["columns"], "names", False)
    model["classes"] = numbers.replace_numbers(
        model["classes"], "labels", "f" in model["class_dtype"]
    )
    numbers.replace_parameters(model["parameters"])
    numbers.replace_parameters(model["recipe"] or {})
    priors = {"priors": model["priors"]}
    numbers.replace_parameters(priors)
    model |= priors
    for index, likelihood in enumerate(model["likelihoods"]):
        likelihood["columns"] = list(map(int, likelihood["columns"]))
        numbers.replace_parameters(likelihood["smoothing"])
        entries = likelihood["statistics"].get("entries", [])
        pairs = [entry["tuple"] for entry in entries if isinstance(entry, dict)]
        fractional = {column for column, value in pairs if isinstance(value, float) and value % 1}
        for pair in pairs:
            column, value = pair
            key = "categories", index, column
            pair[:] = int(column), numbers.replace_numbers(value, key, column in fractional)
            category_keys.update([] if column in fractional else [key])
    return numbers, category_keys


def _iter_original_texts(model_with_floats: JsonObject) -> Iterator[str]:
    """Yield the canonical texts that the model may have had, the most usual types first."""
    numbers, category_keys = _mark_ambiguous_numbers(model_with_floats)
    text = _to_canonical_json(model_with_floats)
    pieces = (
        text.replace(f'"{numbers.marker}', "\0").replace(f'{numbers.marker}"', "\0").split("\0")
    )
    slots = [numbers.numbers[int(piece)] for piece in pieces[1::2]]
    keys = list(dict.fromkeys(key for _, key in numbers.numbers))
    exceptions = (set(each) for n in range(len(keys) + 1) for each in combinations(keys, n))
    # Whole-number categories are mostly all int or all float, so both are starting points.
    starts = [numbers.usually_float]
    starts += [numbers.usually_float | category_keys] * bool(category_keys.intersection(keys))
    attempts = (start ^ exception for exception in exceptions for start in starts)
    for float_keys in islice(attempts, min(_MAX_ATTEMPTS, _MAX_HASHED_BYTES // len(text) + 2)):
        pieces[1::2] = [repr(value if key in float_keys else int(value)) for value, key in slots]
        yield "".join(pieces)
