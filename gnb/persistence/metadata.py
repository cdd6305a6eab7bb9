"""What a model file says about its training data. It holds no training row."""

import copy
import math
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import NamedTuple

from gnb.data import ReadingConventions
from gnb.feature_types import FeatureType
from gnb.model import LIKELIHOODS, BaseNaiveBayes
from gnb.persistence.json_values import JsonObject, JsonReader, JsonValue


class ScoringScheme(StrEnum):
    """Which rows a score was measured on. The values are those of model files.

    Examples
    --------
    >>> ScoringScheme("test_rows") is ScoringScheme.TEST_ROWS
    True
    """

    TEST_ROWS = "test_rows"
    LEAVE_ONE_OUT = "leave_one_out"
    LEAVE_ONE_GROUP_OUT = "leave_one_group_out"
    FOLDS = "folds"
    GROUPED_FOLDS = "grouped_folds"
    TIME_BLOCKS = "time_blocks"


class RuleConfusions(NamedTuple):
    """Held-out confusion matrices with the decision rule, and by the highest probability."""

    with_rule: list[list[int]]
    without_rule: list[list[int]]


class HeldOutScore(NamedTuple):
    """The accuracy of the model's settings, on rows that the scored fit did not see.

    `is_optimistic` is true if some of those rows may have guided the choice of features.
    `design_effect` is the number of related rows that tell as much as one independent row.
    """

    n_correct: int
    n_samples: int
    baseline_accuracy: float
    scheme: ScoringScheme
    is_optimistic: bool = False
    design_effect: float = 1.0
    rule_confusions: RuleConfusions | None = None

    @property
    def accuracy(self) -> float:
        return self.n_correct / self.n_samples


class InputRange(NamedTuple):
    """Round numbers that enclose a feature's training values, for an input form."""

    low: float
    high: float
    is_integer: bool


@dataclass(frozen=True)
class ModelMetadata:
    """The result of `get_metadata`.

    Attributes
    ----------
    column_types : dict of str to FeatureType
    target : str or None
        The name of the class column.
    score : HeldOutScore or None
    conventions : ReadingConventions or None
        How the training file was read, and what was renamed.
    input_ranges : dict of str to InputRange
    row_noun : str
    image_shape : (int, int) or None
        As in `Dataset`.
    """

    column_types: dict[str, FeatureType] = field(default_factory=dict)
    target: str | None = None
    score: HeldOutScore | None = None
    conventions: ReadingConventions | None = None
    input_ranges: dict[str, InputRange] = field(default_factory=dict)
    row_noun: str = "row"
    image_shape: tuple[int, int] | None = None


def get_metadata(model: BaseNaiveBayes) -> ModelMetadata:
    """Return what `model` carries. Without metadata, only `column_types` is filled in.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted model. Those that the app and `gnb train` save have metadata.

    Returns
    -------
    ModelMetadata

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> metadata = get_metadata(GaussianNaiveBayes().fit([[0], [4]], ["a", "b"]))
    >>> metadata.column_types["0"].value, metadata.score
    ('number', None)
    """
    if isinstance(model._metadata, ModelMetadata):
        return model._metadata
    likelihoods = model.likelihoods_.items()
    return ModelMetadata({str(x): LIKELIHOODS[name].feature_type for x, name in likelihoods})


def attach_metadata[Model: BaseNaiveBayes](model: Model, metadata: ModelMetadata) -> Model:
    """Return a copy of the fitted `model` that carries `metadata`, until it is fitted again.

    Parameters
    ----------
    model : BaseNaiveBayes
    metadata : ModelMetadata

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [4]], ["a", "b"])
    >>> get_metadata(attach_metadata(model, ModelMetadata(target="kind"))).target
    'kind'
    """
    annotated = copy.copy(model)
    annotated._metadata = metadata
    return annotated


def encode_metadata(metadata: ModelMetadata) -> JsonObject:
    score = metadata.score
    return asdict(metadata) | {
        "score": score and _encode_score(score),
        "input_ranges": {name: each._asdict() for name, each in metadata.input_ranges.items()},
    }


def _encode_score(score: HeldOutScore) -> JsonObject:
    stored = {"accuracy": score.accuracy, **score._asdict()}
    del stored["rule_confusions"]
    if score.rule_confusions is None:
        return stored
    return stored | {"rule_confusions": score.rule_confusions._asdict()}


def decode_metadata(stored: JsonObject, n_classes: int) -> ModelMetadata:
    """Invert `encode_metadata`. Invalid content raises one of Python's built-in errors."""
    shape, conventions = stored["image_shape"], stored["conventions"]
    column_types = {name: FeatureType(value) for name, value in stored["column_types"].items()}
    if shape is not None and (min(shape) < 1 or math.prod(shape) != len(column_types)):
        raise ValueError(f"'image_shape' must match the number of columns, got {shape}")
    return ModelMetadata(
        column_types,
        _decode_target(stored["target"]),
        None if stored["score"] is None else _decode_score(stored["score"], n_classes),
        None if conventions is None else _decode_conventions(conventions),
        {name: _decode_range(each) for name, each in stored["input_ranges"].items()},
        str(stored["row_noun"]),
        None if shape is None else (int(shape[0]), int(shape[1])),
    )


def _decode_score(stored: JsonObject, n_classes: int) -> HeldOutScore:
    n_correct, n_samples = int(stored["n_correct"]), int(stored["n_samples"])
    baseline = float(stored["baseline_accuracy"])
    if not (0 <= n_correct <= n_samples and n_samples and 0 <= baseline <= 1):
        raise ValueError(f"'score' must hold proportions, got {n_correct} of {n_samples}")
    scheme = ScoringScheme(stored["scheme"])
    design_effect = float(stored["design_effect"])
    if not 1 <= design_effect <= n_samples:
        raise ValueError(f"'design_effect' must be from 1 to {n_samples}, got {design_effect}")
    is_optimistic, confusions = bool(stored["is_optimistic"]), None
    if (matrices := stored.get("rule_confusions")) is not None:
        reader, shape = JsonReader(matrices), (n_classes, n_classes)
        arrays = [reader.read_array(name, shape) for name in RuleConfusions._fields]
        if any(array.max() > n_samples or array.sum() != n_samples for array in arrays):
            raise ValueError(f"each matrix in 'rule_confusions' must sum to {n_samples}")
        confusions = RuleConfusions(*(array.astype(int).tolist() for array in arrays))
    return HeldOutScore(
        n_correct, n_samples, baseline, scheme, is_optimistic, design_effect, confusions
    )


def _decode_range(stored: JsonObject) -> InputRange:
    low, high = float(stored["low"]), float(stored["high"])
    if not -1e200 < low <= high < 1e200:
        raise ValueError(f"'input_ranges' must hold finite intervals, got {low} to {high}")
    return InputRange(low, high, bool(stored["is_integer"]))


def _decode_conventions(stored: JsonObject) -> ReadingConventions:
    for name, default in asdict(ReadingConventions()).items():
        value = stored[name]
        optional_type = list if name == "missing_values" else str
        if not isinstance(value, optional_type | None if default is None else type(default)):
            raise ValueError(f"{name!r} in 'conventions' cannot be a {type(value).__name__}")
        items = value.values() if isinstance(value, dict) else value if value else ()
        for item in items:
            texts = item if name == "missing_codes" and isinstance(item, list) else [item]
            if (name == "missing_codes") != isinstance(item, list) or not all(
                isinstance(text, str) for text in texts
            ):
                raise ValueError(f"{name!r} in 'conventions' cannot hold {item!r}")
    return ReadingConventions(**stored)


def _decode_target(value: JsonValue) -> str | None:
    if not isinstance(value, str | None):
        raise ValueError(f"'target' must be a string or null, got {value!r}")
    return value
