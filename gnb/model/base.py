"""The scikit-learn interface that every estimator shares."""

import copy
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import ClassifierMixin

from gnb.errors import InputError
from gnb.formatting import QuotedList
from gnb.model.aliases import LabelsLike, MatrixLike
from gnb.model.decision_rule import DecisionRule
from gnb.model.distributions import FeatureDistribution
from gnb.model.explanation import Explanation
from gnb.model.fitted_state import FittedStateEstimator
from gnb.model.notebook import format_model_html
from gnb.model.outliers import detect_outliers, find_outlier_feature_indices
from gnb.model.parameter_table import build_parameter_table
from gnb.model.predictor import Predictor
from gnb.model.priors import make_prior_count_error, validate_priors
from gnb.model.reasons import build_reason_table
from gnb.model.targets import (
    encode_labels,
    merge_classes,
    to_object_array,
    validate_label_count,
    validate_sample_weight,
)


class BaseNaiveBayes(ClassifierMixin, FittedStateEstimator):
    """Base class of the estimators. A subclass only assigns a likelihood to each feature.

    In every method, `X` has shape (n_samples, n_features). It is an array, a list of rows, a
    sparse matrix, or a pandas, Polars or Arrow table, whose columns are matched by name. None and
    NaN are missing values.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    class_count_ : ndarray of shape (n_classes,)
        The total sample weight of each class.
    class_prior_, class_log_prior_ : ndarray of shape (n_classes,)
        The prior probabilities, and their logarithms.
    log_prior_ : ndarray of shape (n_classes,)
        The prior term that predictions add. The complement models add 0 by default.
    features_ : list of length n_features
        The column names, or indices if `X` had none.
    likelihoods_ : dict
        The name of each feature's likelihood.
    decision_rule_ : DecisionRule or None
        Without one, the most probable class is predicted.
    decision_offsets_ : ndarray of shape (n_classes,)
        What that rule adds to the log probabilities before the greatest is taken.

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> model.classes_.tolist(), model.class_prior_.tolist()
    (['a', 'b'], [0.5, 0.5])
    """

    # False if `fit` does more than compute statistics, so that cross-validation must refit.
    is_mergeable: ClassVar[bool] = True

    def fit(self, X: MatrixLike, y: LabelsLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from these samples alone.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional
            A weight of 2 counts as the sample given twice.

        Returns
        -------
        self

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> GaussianNaiveBayes().fit([[0], [4]], ["a", "b"], [1, 3]).class_prior_.tolist()
        [0.25, 0.75]
        """
        data = self._encode_training_data(X, y, sample_weight)
        predictor = Predictor.from_data(data, data.compute_statistics(for_outliers=True))
        _ = predictor.class_prior  # Raises now if the priors do not match the classes.
        return self._set_fitted_state(data.schema, predictor)

    def partial_fit(
        self,
        X: MatrixLike,
        y: LabelsLike,
        classes: LabelsLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from one more batch. The result equals that of one `fit` on all batches.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        classes : array-like, optional
            Labels to list in `classes_` before they occur. New labels are accepted in any batch.
        sample_weight : array-like of shape (n_samples,), optional

        Returns
        -------
        self

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.partial_fit([[9]], ["c"]).classes_.tolist()
        ['a', 'b', 'c']
        """
        is_fitted = self.__sklearn_is_fitted__()
        data = self._encode_training_data(X, y, sample_weight, self._schema if is_fitted else None)
        labels, statistics = data.classes, data.compute_statistics(for_outliers=True)
        if classes is not None:
            labels, indices, _ = merge_classes(labels, encode_labels(classes)[0])
            statistics = statistics.reindex_classes(indices, len(labels))
        if is_fitted:
            labels, previous_indices, indices = merge_classes(self.classes_, labels)
            previous = self._predictor.statistics.reindex_classes(previous_indices, len(labels))
            statistics = previous.merge_statistics(statistics.reindex_classes(indices, len(labels)))
        priors = validate_priors(self.priors)
        if priors is not None and len(priors) < len(labels):
            raise make_prior_count_error(len(labels), len(priors))
        predictor = Predictor(data.likelihoods, statistics, labels, self.priors)
        return self._set_fitted_state(data.schema, predictor, is_update=True)

    def with_decision_rule(self, rule: DecisionRule | None) -> Self:
        """Return a copy of this fitted model that decides by `rule`, until it is fitted again.

        Parameters
        ----------
        rule : DecisionRule or None
            None restores the most probable class.

        Returns
        -------
        BaseNaiveBayes

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.with_decision_rule(None).decision_offsets_.tolist()
        [0.0, 0.0]
        """
        self._validate_fitted()
        if rule is not None:
            # Both raise now for an unknown class.
            rule.get_offsets(self.classes_)
            rule.goal.build_cost_matrix(self.classes_)
        model = copy.copy(self)
        model._decision_rule = rule
        return model

    def predict(self, X: MatrixLike) -> np.ndarray:
        """Return each row's label: the most probable one, or that of `decision_rule_`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.predict([[1], [5]]).tolist()
        ['a', 'b']
        """
        indices = self._predict_class_indices(X)
        return self.classes_[indices]

    def decide_classes(self, log_proba: np.ndarray) -> np.ndarray:
        """Return the indices into `classes_` that `predict` gives for these log probabilities.

        Parameters
        ----------
        log_proba : ndarray of shape (n_samples, n_classes)

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.decide_classes(model.predict_log_proba([[1], [5]])).tolist()
        [0, 1]
        """
        return np.asarray((log_proba + self.decision_offsets_).argmax(axis=1))

    def predict_single(self, x: object) -> Hashable:
        """Return the label of one sample: a sequence of values, or a mapping or Series by name.

        The features that a mapping or Series lacks are missing values.

        Parameters
        ----------
        x : array-like of shape (n_features,), mapping or Series

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> str(model.predict_single([5]))
        'b'
        """
        if isinstance(x, Mapping) or (
            isinstance(x, pd.Series) and not isinstance(x.index, pd.RangeIndex)
        ):
            x = to_object_array(self._complete_row(dict(x)))
        labels = self.predict(_to_single_row(x))
        if len(labels) != 1:
            raise InputError(f"predict_single takes one sample, got {len(labels)}. Use predict.")
        return labels[0]

    def _complete_row(self, values: dict[Hashable, object]) -> list[object]:
        unknown = [name for name in values if name not in self.likelihoods_]
        n_given = len(values) - len(unknown)
        if self._schema.column_names is None and not n_given and values:
            return list(values.values())  # The model has no names, so the order decides.
        # Beside a complete row an unknown name is an extra column, and otherwise a likely typo.
        if unknown and n_given < self.n_features_in_:
            raise InputError(
                f"x has names that are not features: {QuotedList(unknown)}. "
                f"The features are {QuotedList(self.features_, 10)}."
            )
        return [values.get(feature) for feature in self.features_]

    def predict_proba(self, X: MatrixLike) -> np.ndarray:
        """Return the probability of each class in `classes_`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.predict_proba([[3]]).round(2).tolist()
        [[0.5, 0.5]]
        """
        return self._get_predictor().predict_proba(self._encode_features(X))

    def predict_log_proba(self, X: MatrixLike) -> np.ndarray:
        """Return log probabilities, which stay finite where `predict_proba` underflows to 0.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.predict_log_proba([[3]]).round(2).tolist()
        [[-0.69, -0.69]]
        """
        return self._get_predictor().predict_proba(self._encode_features(X), log=True)

    def predict_joint_log_proba(self, X: MatrixLike) -> np.ndarray:
        """Return log P(class) + log P(x | class).

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.predict_joint_log_proba([[1]]).round(2).tolist()
        [[-1.61, -9.61]]
        """
        return self._get_predictor().predict_joint_log_proba(self._encode_features(X))

    def score(self, X: MatrixLike, y: LabelsLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy of the predictions for `X`, weighted by `sample_weight`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional

        Returns
        -------
        float

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.score([[1], [5]], ["a", "a"])
        0.5
        """
        predicted = self._predict_class_indices(X)
        classes, y_encoded = encode_labels(y)
        validate_label_count(len(y_encoded), len(predicted))
        _, fitted_indices, indices = merge_classes(self.classes_, classes)
        weights = validate_sample_weight(sample_weight, len(y_encoded))
        return float(np.average(fitted_indices[predicted] == indices[y_encoded], weights=weights))

    def explain(self, X: MatrixLike) -> Explanation:
        """Return the terms of the predictions for `X`, before they are added.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        Explanation
            Its `evidence` has shape (n_samples, n_features, n_classes).

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.explain([[1]]).evidence.round(2).tolist()
        [[[-0.92, -8.92]]]
        """
        matrix = self._match_features(X)
        evidence = self._predictor.compute_evidence(self._encode_features(matrix))
        terms = self.log_prior_.copy(), evidence, self._schema.features, self.classes_
        # The copies keep the explanation valid if the model is refitted or `X` is modified.
        return Explanation(*terms, copy.copy(self), matrix.copy())

    def get_top_reasons(self, X: MatrixLike, n_reasons: int = 3) -> pd.DataFrame:
        """Return `explain(X).get_top_reasons(n_reasons)`, for any number of rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        n_reasons : int, default=3

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> len(model.get_top_reasons([[1], [5]], n_reasons=1))
        2
        """
        matrix = self._match_features(X)
        arguments = self._schema.features, matrix, self._encode_features(matrix), n_reasons
        return build_reason_table(self._predictor, self.decision_offsets_, *arguments)

    def get_parameter_table(self) -> pd.DataFrame:
        """Return every fitted parameter, in one row per feature, value and class.

        Returns
        -------
        DataFrame
            feature, likelihood, class and count. A density has mean and std. A category or
            token has value and probability. `std` and `probability` are smoothed.

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.get_parameter_table()["mean"].to_list()
        [1.0, 5.0]
        """
        return build_parameter_table(map(self.get_distribution, self.features_), self.classes_)

    def _html_repr(self) -> str:
        is_fitted = self.__sklearn_is_fitted__()
        return format_model_html(self) if is_fitted else str(super()._html_repr())

    def is_unusual(self, X: MatrixLike) -> np.ndarray:
        """Find the rows that resemble no class.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,), of bool

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.is_unusual([[1], [50]]).tolist()
        [False, True]
        """
        return detect_outliers(self._get_predictor(), self._encode_features(X))

    def find_outlier_features(self, X: MatrixLike) -> list[Hashable]:
        """Return up to five features that make one sample unusual, the most extreme first.

        Parameters
        ----------
        X : array-like of shape (1, n_features)

        Returns
        -------
        list
            Elements of `features_`. It is empty if the sample is not unusual.

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.find_outlier_features([[50]])
        [0]
        """
        X_encoded = self._encode_features(X)
        if X_encoded.n_samples != 1:
            raise InputError(f"X must have one row, got {X_encoded.n_samples}.")
        indices = find_outlier_feature_indices(self._predictor, X_encoded)
        return [self.features_[index] for index in indices]

    def get_distribution(self, feature: Hashable) -> FeatureDistribution:
        """Return the fitted distribution of one feature in each class.

        Parameters
        ----------
        feature : hashable
            A column name or an index. An integer that is a column name is taken as the name.

        Returns
        -------
        FeatureDistribution

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.get_distribution(0).mean.tolist()
        [1.0, 5.0]
        """
        return self._get_predictor().get_distribution(self._schema.get_feature_index(feature))

    def select_features(self, X: MatrixLike) -> pd.DataFrame:
        """Return `X` as a DataFrame with the columns `features_`, matched as in `predict`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        DataFrame of shape (n_samples, n_features)

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.select_features([[1], [5]]).shape
        (2, 1)
        """
        matrix = self._match_features(X)
        if not isinstance(matrix, pd.DataFrame):
            dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
            matrix = pd.DataFrame(dense, copy=False).infer_objects()
        return matrix.set_axis(pd.Index(self.features_, tupleize_cols=False), axis="columns")


def _to_single_row(x: object) -> MatrixLike:
    if isinstance(x, pd.Series):
        return [list(x)]
    if isinstance(x, np.ndarray | sparse.sparray):
        return x.reshape(1, -1) if x.ndim < 2 else x
    n_dimensions = len(getattr(x, "shape", None) or np.array(x, dtype=object).shape)
    rows: Sequence[MatrixLike] = ([[x]], [x], x)
    return rows[min(n_dimensions, 2)]
