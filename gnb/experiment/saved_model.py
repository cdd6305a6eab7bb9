"""An experiment as a model for others to use, and such a model in place of a data set."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from gnb.data import Dataset
from gnb.evaluation.decisions import RuleEvaluation
from gnb.experiment.run import Experiment, Subset, run_experiment
from gnb.experiment.settings import Settings, SplitSettings
from gnb.feature_types import FeatureType
from gnb.model import (
    BaseNaiveBayes,
    BinaryDistribution,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    FeatureDistribution,
    TextDistribution,
)
from gnb.model_selection import Split
from gnb.persistence import HeldOutScore, InputRange, ModelMetadata, attach_metadata, get_metadata
from gnb.persistence.metadata import RuleConfusions

_RANGE_RADIUS_IN_STD = 3
_TYPICAL_TOKEN_COUNT = 5


def build_saved_model(experiment: Experiment, refit: bool = True) -> BaseNaiveBayes:
    """Return the model to save, with its held-out score and what it needs to read other files.

    Parameters
    ----------
    experiment : Experiment
    refit : bool, default=True
        Whether to repeat the training on all rows, with its tuning and its choice of a threshold.

    Examples
    --------
    >>> from gnb.data import load_builtin
    >>> model = build_saved_model(run_experiment(load_builtin("Iris"), Settings()))
    >>> int(model.class_count_.sum()), get_metadata(model).score[:2]
    (150, (41, 45))
    """
    final, dataset, summary = experiment, experiment.dataset, experiment.summary
    goal, confusions = None, None
    if experiment.model.decision_rule_ is not None:
        evaluation = experiment.evaluate_rule()
        goal = evaluation.rule.goal  # Its positive class is resolved, so a refit cannot change it.
        confusions = RuleConfusions(
            evaluation.confusion.tolist(), evaluation.default_confusion.tolist()
        )
    if refit and not experiment.is_trained_on_all_rows:
        split = (experiment.settings.split or SplitSettings())._replace(test_share=0)
        final = run_experiment(
            dataset, replace(experiment.settings, split=split, decision_goal=goal)
        )
    is_optimistic = experiment.score_unselected_test_rows()[1] < summary.n_samples
    types = {name: dataset.feature_types[name] for name in experiment.features}
    metadata = ModelMetadata(
        types,
        dataset.target,
        HeldOutScore(
            summary.n_correct,
            summary.n_samples,
            summary.baseline_accuracy,
            experiment.scheme,
            is_optimistic,
            summary.design_effect,
            confusions,
        ),
        dataset.conventions,
        {
            name: compute_input_range(final.train.X[name].to_numpy(np.float64))
            for name in types
            if types[name] is FeatureType.NUMBER
        },
        dataset.row_noun,
        dataset.image_shape if len(types) == len(dataset.feature_types) else None,
    )
    return attach_metadata(final.model, metadata)


def get_saved_rule_evaluation(model: BaseNaiveBayes) -> RuleEvaluation | None:
    """Return the held-out results of the decision rule, if the metadata of `model` has them."""
    rule, score, classes = model.decision_rule_, get_metadata(model).score, model.classes_
    if rule is None or score is None or score.rule_confusions is None:
        return None
    with_rule, without_rule = map(np.array, score.rule_confusions)
    costs = rule.goal.build_cost_matrix(classes) if rule.goal.has_costs else None
    return RuleEvaluation(rule, classes, with_rule, without_rule, costs)


def compute_input_range(values: np.ndarray) -> InputRange:
    """Round outward to at least a tenth of the extent, so that no extreme value is disclosed."""
    values = values[~np.isnan(values)]
    if not len(values):
        return InputRange(0.0, 1.0, is_integer=False)
    is_integer, low, high = bool((values % 1 == 0).all()), float(values.min()), float(values.max())
    extent = max(high - low or abs(high) or 1.0, 1e-290)
    power = 10.0 ** math.floor(math.log10(extent / 10))
    step = power * next(x for x in (1, 2, 5, 10) if x * power >= extent / 10 * (1 - 1e-9))
    step = max(step, 1.0) if is_integer else step
    bounds = math.floor(low / step) * step, math.ceil(high / step) * step
    return InputRange(float(f"{bounds[0]:.15g}"), float(f"{bounds[1]:.15g}"), is_integer)


def open_saved_model(model: BaseNaiveBayes, name: str) -> Experiment:
    """Return an experiment without `has_rows`, for the views that need only a model.

    Its data set holds made-up rows: a typical one per class, then the two ends of the input
    ranges. They give forms their defaults and axes their limits, and must not be shown as data.

    Parameters
    ----------
    model : BaseNaiveBayes
    name : str
        Becomes the name of the data set.

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
    >>> open_saved_model(model, "model.json").dataset.features[0].tolist()[:2]
    [1.0, 5.0]
    """
    metadata, n_classes = get_metadata(model), len(model.classes_)
    columns = [
        _make_example_column(each, model.class_count_, metadata.input_ranges.get(str(each.feature)))
        for each in map(model.get_distribution, model.features_)
    ]
    X = pd.concat(columns, axis=1).set_axis(pd.Index(model.features_, tupleize_cols=False), axis=1)
    categories = pd.Index(model.classes_, tupleize_cols=False)
    labels = pd.Categorical.from_codes([*range(n_classes), 0, 0], categories)
    dataset = Dataset(
        name,
        X,
        labels,
        metadata.target or "class",
        row_noun=metadata.row_noun,
        image_shape=metadata.image_shape,
        conventions=metadata.conventions,
    )
    rows, split = Subset(X, labels, None), Split(np.arange(n_classes), np.arange(0))
    rule = model.decision_rule_
    settings = Settings(split=None, decision_goal=rule.goal if rule else None)
    return Experiment(dataset, settings, split, rows, rows, model, has_rows=False)


def _make_example_column(
    distribution: FeatureDistribution, class_count: np.ndarray, input_range: InputRange | None
) -> pd.Series:
    match distribution:
        case DiscreteDistribution(categories=categories, counts=counts):
            codes = [row.argmax() if row.any() else -1 for row in counts]
            index = pd.Index(categories, dtype=object, tupleize_cols=False)
            return pd.Series(pd.Categorical.from_codes([*codes, -1, -1], index))
        case TextDistribution(vocabulary=vocabulary):
            proportions = distribution.document_counts / np.maximum(class_count, 1)[:, None]
            ranks = np.argsort(proportions.mean(axis=0) - proportions, axis=1)[
                :, :_TYPICAL_TOKEN_COUNT
            ]
            texts = [" ".join(vocabulary[index] for index in row) for row in ranks]
            return pd.Series([*texts, None, None], dtype="str")
        case ContinuousDistribution(mean=values, std=std):
            radius = _RANGE_RADIUS_IN_STD * std
            limits = np.nanmin(values - radius), np.nanmax(values + radius)
        case BinaryDistribution(threshold=threshold, log_prob=log_prob):
            limits = math.floor(threshold), math.floor(threshold) + 1
            values = np.take(limits, log_prob.argmax(axis=1))
        case CountDistribution(counts=counts):
            values = np.round(counts / np.maximum(class_count, 1))
            limits = 0, _RANGE_RADIUS_IN_STD * (values.max() + 1)
        case _:
            values, limits = np.full(len(class_count), np.nan), (0, 1)
    if input_range is None:
        input_range = compute_input_range(np.append(values, limits).astype(np.float64))
    low, high, is_integer = input_range
    digits = 0 if is_integer else 2 - math.floor(math.log10(high - low or 1))
    values = np.array([round(float(value), digits) for value in values])
    if not is_integer and not (np.append(values, [low, high]) % 1).any():
        values[-1] += (
            high - low
        ) / 1000  # Whole numbers alone would make the input an integer one.
    return pd.Series([*values, low, high], dtype=np.float64)
