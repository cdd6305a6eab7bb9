"""A naive Bayes estimator that chooses its decision rule whenever it is fitted."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import fields
from typing import ClassVar, Self, override

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags, get_tags

from gnb.errors import InputError
from gnb.model import (
    BaseNaiveBayes,
    Criterion,
    DecisionGoal,
    LabelsLike,
    Likelihood,
    MatrixLike,
    NaiveBayes,
    encode_labels,
)
from gnb.model.aliases import ByLabel, Matrix
from gnb.model.statistics import Schema
from gnb.model_selection.cross_validation import CrossValidator
from gnb.model_selection.folds import make_folds_up_to
from gnb.model_selection.groups import Groups
from gnb.model_selection.thresholds import choose_rule
from gnb.model_selection.tuned import TunedNaiveBayes

N_RULE_FOLDS = 5


class ThresholdedNaiveBayes(BaseNaiveBayes):
    """A classifier whose `predict`, `predict_single` and `score` apply a decision rule.

    `fit` chooses the rule from out-of-fold predictions, so it needs no calibrated probabilities.
    Probabilities and explanations are those of `estimator`. Give one criterion: the two costs,
    `recall`, `precision`, `log_odds_threshold` or `class_costs`. Without any, both costs are 1.

    Parameters
    ----------
    estimator : BaseNaiveBayes, optional
        By default, `NaiveBayes()`. It is not modified.
    positive : label, optional
        The class to find. By default, the rarest.
    miss_cost, false_alarm_cost : float, optional
        Minimize the total cost of false negatives and false positives. Each is 1 by default.
    recall : float, optional
        Reach this recall with the fewest false positives.
    precision : float, optional
        Reach this precision with the fewest false negatives. If none does, `fit` warns.
    log_odds_threshold : float, optional
        Predict `positive` where its natural-log odds against each other class exceed this.
    class_costs : mapping by class, optional
        Minimize the total cost, given that of misclassifying one sample of each class (default 1).
    cv : int, default=5
        The number of folds, or fewer if there are fewer samples or groups.
    seed : int, default=42
        Shuffles the folds.

    Attributes
    ----------
    estimator_ : BaseNaiveBayes
        The fitted clone of `estimator`, which predicts the most probable class.
    decision_rule_ : DecisionRule

    Examples
    --------
    >>> X, y = [[1], [2], [3], [4], [5], [6], [7], [8]], list("aaababbb")
    >>> model = ThresholdedNaiveBayes(positive="b", recall=1.0).fit(X, y)
    >>> model.predict([[4]]).tolist(), model.estimator_.predict([[4]]).tolist()
    (['b'], ['a'])
    """

    is_mergeable: ClassVar[bool] = False

    def __init__(
        self,
        estimator: BaseNaiveBayes | None = None,
        *,
        positive: Hashable = None,
        miss_cost: float | None = None,
        false_alarm_cost: float | None = None,
        recall: float | None = None,
        precision: float | None = None,
        log_odds_threshold: float | None = None,
        class_costs: ByLabel[float] | None = None,
        cv: int = N_RULE_FOLDS,
        seed: int = 42,
    ) -> None:
        self.estimator = estimator
        self.positive = positive
        self.miss_cost = miss_cost
        self.false_alarm_cost = false_alarm_cost
        self.recall = recall
        self.precision = precision
        self.log_odds_threshold = log_odds_threshold
        self.class_costs = class_costs
        self.cv = cv
        self.seed = seed

    def _get_estimator(self) -> BaseNaiveBayes:
        estimator = NaiveBayes() if self.estimator is None else self.estimator
        if not isinstance(estimator, BaseNaiveBayes) or isinstance(estimator, type(self)):
            raise InputError(
                f"estimator must be a gnb classifier without a rule, got {estimator!r}."
            )
        return estimator

    @property
    def priors(self) -> object:  # type: ignore[override]
        return self._get_estimator().priors

    @override
    def _resolve_likelihoods(self, X: Matrix) -> tuple[str, ...]:
        return vars(self).get("estimator_", self._get_estimator())._resolve_likelihoods(X)

    @override
    def _build_likelihoods(self, schema: Schema) -> Sequence[Likelihood]:
        return vars(self).get("estimator_", self._get_estimator())._build_likelihoods(schema)

    @override
    def fit(self, X: MatrixLike, y: LabelsLike, *, groups: Groups = None) -> Self:  # type: ignore[override]
        """Fit on all samples, and choose the rule on their out-of-fold predictions.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        groups : array-like of shape (n_samples,), optional
            Groups or times that the folds respect, as in `make_folds`.
        """
        goal = DecisionGoal(*(getattr(self, field.name) for field in fields(DecisionGoal)))
        estimator = clone(self._get_estimator())
        options = {"groups": groups} if isinstance(estimator, TunedNaiveBayes) else {}
        estimator.fit(X, y, **options)
        if goal.criterion is Criterion.THRESHOLD:
            y_encoded, log_proba = encode_labels(y)[1], np.empty((0, len(estimator.classes_)))
        else:
            validator = CrossValidator(estimator, X, y, groups)
            y_encoded = validator.y_encoded
            folds = make_folds_up_to(y_encoded, self.cv, validator.groups, self.seed)
            log_proba = validator.predict_log_proba(folds)
        rule = choose_rule(goal, estimator.classes_, y_encoded, log_proba)
        if not rule.is_goal_met:
            message = f"No threshold reaches precision={self.precision}. The nearest is used."
            warnings.warn(message, UserWarning, stacklevel=2)
        self._set_estimator(estimator)._decision_rule = rule
        return self

    def _set_estimator(self, estimator: BaseNaiveBayes) -> Self:
        self.estimator_ = estimator
        return self._set_fitted_state(estimator._schema, estimator._predictor)

    @override
    def partial_fit(
        self,
        X: MatrixLike,
        y: LabelsLike,
        classes: LabelsLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Choose the rule on the first batch. Later batches only add to the statistics."""
        if not self.__sklearn_is_fitted__():
            if sample_weight is not None:
                raise InputError(
                    "sample_weight is not supported in the batch that chooses the rule."
                )
            self.fit(X, y)
            # A batch without weight only registers `classes`.
            sample_weight = 0
        self.estimator_.partial_fit(X, y, classes, sample_weight)
        return self._set_fitted_state(
            self.estimator_._schema, self.estimator_._predictor, is_update=True
        )

    @override
    def __sklearn_tags__(self) -> Tags:
        return get_tags(self._get_estimator())
