"""A model as one axis of points per feature, whose markers add up to a probability.

Points are natural-log odds of a target class against a reference class, which are additive. With
more than two classes, the log odds of the target against all others are not. They differ from the
sum by one term, -log(1 + P(other classes) / P(reference)), which a reading lists separately.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from gnb.errors import InputError
from gnb.i18n import Message
from gnb.inspection.local import LocalExplanation
from gnb.inspection.nomogram_axes import (
    MAX_POINTS,
    ClassPair,
    PointsAxis,
    build_points_axis,
    compute_distance,
)
from gnb.inspection.rows import FeatureValue
from gnb.model import BaseNaiveBayes

MAX_DEFAULT_AXES = 8
_MIN_POINT_LIMIT = 8.0


@dataclass(frozen=True)
class NomogramReading:
    """One row's markers. With the prior's points, the three kinds of points add up to the total.

    `values` and `axis_points` have one entry per axis. `total_points` is the log odds of the
    target class against all other classes, so `probability` is that of `predict_proba`.
    """

    values: Sequence[FeatureValue]
    axis_points: np.ndarray
    other_feature_points: float
    other_class_points: float
    total_points: float

    @property
    def probability(self) -> float:
        return float(expit(self.total_points))


@dataclass(frozen=True)
class Nomogram:
    """The `axes` that are drawn, and the numbers of features and possible classes that are not.

    With two possible classes, a decision rule answers the target above `threshold_points`.
    """

    classes: ClassPair
    prior_points: float
    axes: Sequence[PointsAxis]
    n_other_features: int
    n_other_classes: int
    threshold_points: float | None = None

    def read_row(self, explanation: LocalExplanation) -> NomogramReading:
        """Return the markers of an explained row of the same model."""
        target, reference = self.classes
        points = self.classes.subtract_terms(explanation.evidence, explanation.is_zero_term)
        indices = [explanation.features.index(axis.feature) for axis in self.axes]
        log_proba = explanation.log_proba
        if not explanation.is_impossible.all():
            log_proba = np.where(explanation.is_impossible, -np.inf, log_proba)
        log_others = logsumexp(np.delete(log_proba, [target, reference]))
        log_rest = np.logaddexp(log_proba[reference], log_others)
        with np.errstate(invalid="ignore"):  # Zero counts can give inf - inf.
            return NomogramReading(
                [explanation.row.get(axis.feature) for axis in self.axes],
                points[indices],
                float(np.delete(points, indices).sum()),
                0.0 if log_others == -np.inf else float(log_proba[reference] - log_rest),
                float(log_proba[target] - log_rest),
            )


def select_class_pair(
    model: BaseNaiveBayes,
    explanation: LocalExplanation | None = None,
    target: int | None = None,
    reference: int | None = None,
) -> ClassPair:
    """Complete a pair of class indices with the row's most probable classes, or the largest.

    Without a row, the default target is the later label of the pair, as in scikit-learn.
    """
    if explanation is not None:
        ranked = explanation.ranked_classes
    else:
        order = np.argsort(model.class_count_, kind="stable")[::-1]
        ranked = order[model.class_prior_[order] > 0].tolist()
        ranked[:2] = sorted(ranked[:2], reverse=True)
    if len(ranked) < 2:
        raise InputError(
            Message(
                "too_few_possible_classes", "A nomogram needs two classes with a prior above 0."
            )
        )
    if target is None:
        target = next(index for index in ranked if index != reference)
    if reference is None:
        reference = next(index for index in ranked if index != target)
    if target == reference or not {target, reference} <= set(ranked):
        raise InputError(
            "target_class and reference_class must be two different classes with a prior > 0."
        )
    return ClassPair(target, reference)


def compute_nomogram(
    model: BaseNaiveBayes,
    classes: ClassPair,
    features: Sequence[Hashable] | None = None,
    value_limits: Mapping[Hashable, tuple[float, float]] | None = None,
) -> Nomogram:
    """Build the axes of `features`, by default of those that best separate `classes`.

    A numeric axis spans its `value_limits`, or else the bulk of the two classes' distributions.
    """
    if features is None:
        features = select_strongest_features(model, classes)
    limits = {feature: (value_limits or {}).get(feature) for feature in features}

    def build_axes(max_points: float) -> list[PointsAxis]:
        return [build_points_axis(model, f, classes, limits[f], max_points) for f in limits]

    axes = build_axes(MAX_POINTS)
    if extents := [np.abs(axis.points).max() for axis in axes if len(axis.points)]:
        # The long tail of one quadratic term would shrink all other axes to dots.
        max_points = float(np.clip(3 * np.median(extents), _MIN_POINT_LIMIT, MAX_POINTS))
        axes = build_axes(max_points) if max_points < MAX_POINTS else axes
    n_other_classes, threshold_points = int((model.class_prior_ > 0).sum()) - 2, None
    if model.decision_rule_ is not None and not n_other_classes:
        offsets = model.decision_offsets_
        threshold_points = float(offsets[classes.reference] - offsets[classes.target])
    return Nomogram(
        classes,
        float(model.log_prior_[classes.target] - model.log_prior_[classes.reference]),
        axes,
        len(model.features_) - len(axes),
        n_other_classes,
        threshold_points,
    )


def select_strongest_features(
    model: BaseNaiveBayes, classes: ClassPair, max_count: int = MAX_DEFAULT_AXES
) -> list[Hashable]:
    """Return the `max_count` features that best separate `classes`, in the model's order."""
    features = model.features_
    if len(features) <= max_count:
        return features
    distances = np.array([compute_distance(model, feature, classes) for feature in features])
    return [features[index] for index in np.sort(np.argsort(-distances, kind="stable")[:max_count])]
