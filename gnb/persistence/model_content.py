"""The `model` object of a model file."""

from dataclasses import asdict

import numpy as np
from sklearn.base import clone

from gnb.feature_types import FeatureType
from gnb.model import (
    LIKELIHOODS,
    BaseNaiveBayes,
    BernoulliNaiveBayes,
    CategoricalNaiveBayes,
    ComplementNaiveBayes,
    DecisionGoal,
    DecisionRule,
    GaussianNaiveBayes,
    Likelihood,
    MultinomialNaiveBayes,
    NaiveBayes,
)
from gnb.model.likelihoods.base import FittedLikelihood, Hyperparameters
from gnb.model.predictor import Predictor
from gnb.model.statistics import Schema, SufficientStatistics
from gnb.model.targets import to_object_array
from gnb.model_selection import ThresholdedNaiveBayes, TunedNaiveBayes
from gnb.persistence.json_values import JsonObject, JsonReader, decode_value, encode_value
from gnb.persistence.metadata import ModelMetadata, decode_metadata, encode_metadata

_ESTIMATORS: dict[str, type[BaseNaiveBayes]] = {
    estimator.__name__: estimator
    for estimator in (
        GaussianNaiveBayes,
        MultinomialNaiveBayes,
        ComplementNaiveBayes,
        BernoulliNaiveBayes,
        CategoricalNaiveBayes,
        NaiveBayes,
        TunedNaiveBayes,
    )
}


def encode_model(model: BaseNaiveBayes) -> JsonObject:
    """Return a fitted model as JSON values."""
    estimator, rule_parameters = model, None
    if type(model) is ThresholdedNaiveBayes:
        model._validate_fitted()
        estimator = model.estimator_
        rule_parameters = _encode_fields(model.get_params(deep=False) | {"estimator": None})
        del rule_parameters["estimator"]
    stored, rule, metadata = _encode_estimator(estimator), model.decision_rule_, model._metadata
    return stored | {
        "decision_rule": None if rule is None else _encode_rule(rule),
        "rule_parameters": rule_parameters,
        "metadata": encode_metadata(metadata) if isinstance(metadata, ModelMetadata) else None,
    }


def _encode_rule(rule: DecisionRule) -> JsonObject:
    return {
        "goal": _encode_fields(rule.goal.get_arguments()),
        "offsets": encode_value(dict(rule.offsets)),
        "is_goal_met": rule.is_goal_met,
    }


def _encode_estimator(model: BaseNaiveBayes) -> JsonObject:
    if _ESTIMATORS.get(type(model).__name__) is not type(model):
        raise TypeError(f"model must be one of gnb's own estimators, got {type(model).__name__}.")
    predictor = model._get_predictor()
    _ = predictor.class_prior  # After `partial_fit`, the priors may not match the classes yet.
    names, is_tuned = model._schema.column_names, isinstance(model, TunedNaiveBayes)
    return {
        "estimator": type(model).__name__,
        "parameters": _encode_fields(model.get_params()),
        "recipe": _encode_fields(model.recipe_.get_params()) if is_tuned else None,
        "columns": None if names is None else encode_value(list(names)),
        "classes": encode_value(predictor.classes),
        "class_dtype": predictor.classes.dtype.str,
        "class_weight": predictor.statistics.class_count.tolist(),
        "priors": encode_value(predictor.priors),
        "likelihoods": list(map(_encode_likelihood, predictor.fitted_likelihoods)),
    }


def _encode_fields(fields: dict[str, object]) -> JsonObject:
    return {name: encode_value(value) for name, value in fields.items()}


def _decode_fields(stored: JsonObject) -> JsonObject:
    return {name: decode_value(value) for name, value in stored.items()}


def _encode_likelihood(fitted: FittedLikelihood) -> JsonObject:
    likelihood = fitted.likelihood
    return {
        "kind": likelihood.name,
        "columns": list(likelihood.feature_indices),
        "weights": likelihood.weights.tolist(),
        "smoothing": _encode_fields(asdict(likelihood.hyperparameters)),
        "statistics": {
            key: value.tolist() if isinstance(value, np.ndarray) else encode_value(value)
            for key, value in fitted.serialize_statistics().items()
        },
    }


def decode_model(stored: JsonObject) -> BaseNaiveBayes:
    """Invert `encode_model`. Invalid content raises one of Python's built-in errors."""
    model = _decode_estimator(stored)
    if (parameters := stored["rule_parameters"]) is not None:
        wrapper = ThresholdedNaiveBayes(clone(model), **_decode_fields(parameters))
        model = wrapper._set_estimator(model)
    if (rule := stored["decision_rule"]) is not None:
        goal = DecisionGoal(**_decode_fields(rule["goal"]))
        offsets, is_goal_met = decode_value(rule["offsets"]), bool(rule["is_goal_met"])
        model = model.with_decision_rule(DecisionRule(goal, offsets, is_goal_met))
    if stored["metadata"] is not None:
        model._metadata = decode_metadata(stored["metadata"], len(model.classes_))
    return model


def _decode_estimator(stored: JsonObject) -> BaseNaiveBayes:
    model = _ESTIMATORS[stored["estimator"]](**_decode_fields(stored["parameters"]))
    if isinstance(model, TunedNaiveBayes):
        model.recipe_ = NaiveBayes(**_decode_fields(stored["recipe"]))
    classes, schema = _decode_classes(stored), _decode_schema(stored)
    likelihoods = [_decode_likelihood(each, schema) for each in stored["likelihoods"]]
    by_likelihood = tuple(
        likelihood.deserialize_statistics(JsonReader(each["statistics"]), len(classes))
        for likelihood, each in zip(likelihoods, stored["likelihoods"], strict=True)
    )
    class_count = JsonReader(stored).read_array("class_weight", (len(classes),))
    statistics = SufficientStatistics(class_count, by_likelihood)
    predictor = Predictor(likelihoods, statistics, classes, decode_value(stored["priors"]))
    # Estimating now reports inconsistent statistics as damage, and not during a prediction.
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        _ = predictor.log_prior, predictor.fitted_likelihoods
    return model._set_fitted_state(schema, predictor)


def _decode_classes(stored: JsonObject) -> np.ndarray:
    labels = to_object_array(JsonReader(stored).read_distinct_values("classes"))
    dtype = np.dtype(stored["class_dtype"])
    if dtype.kind in "mM":
        return np.array([label.to_numpy() for label in labels], dtype=dtype)
    return labels.astype(dtype.kind if dtype.kind in "US" else dtype)


def _decode_schema(stored: JsonObject) -> Schema:
    pairs = sorted((i, each["kind"]) for each in stored["likelihoods"] for i in each["columns"])
    names = None
    if stored["columns"] is not None:
        names = tuple(JsonReader(stored).read_distinct_values("columns"))
    indices = [index for index, _ in pairs if type(index) is int]
    if not pairs or indices != list(range(len(pairs if names is None else names))):
        raise ValueError("'likelihoods' must list each column exactly once")
    return Schema(names, tuple(name for _, name in pairs))


def _decode_likelihood(stored: JsonObject, schema: Schema) -> Likelihood:
    likelihood_class, indices = LIKELIHOODS[stored["kind"]], stored["columns"]
    is_text = likelihood_class.feature_type == FeatureType.TEXT
    if not indices or indices != sorted(indices) or (is_text and len(indices) > 1):
        raise ValueError(f"'columns' must be sorted indices, and one for a text, got {indices}")
    names = [schema.features[index] for index in indices]
    weights = JsonReader(stored).read_array("weights", (len(indices),))
    return likelihood_class(indices, names, weights, Hyperparameters(**stored["smoothing"]))
