"""Held-out predictions of any classifier: by merging statistics if possible, else by refitting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
from sklearn.base import BaseEstimator, clone

from gnb.errors import InputError
from gnb.feature_types import FeatureType
from gnb.model import LIKELIHOODS, BaseNaiveBayes, LabelsLike, Likelihood, MatrixLike, NaiveBayes
from gnb.model.predictor import Predictor
from gnb.model.statistics import TrainingData
from gnb.model.targets import encode_labels, merge_classes
from gnb.model.validation import to_matrix
from gnb.model_selection.folds import find_training_indices, make_folds
from gnb.model_selection.groups import Groups, to_group_array
from gnb.model_selection.merged_folds import (
    has_closed_form_leave_one_out,
    iter_merged_folds,
    predict_merged_folds,
)
from gnb.model_selection.progress import ProgressCallback, ignore_progress
from gnb.model_selection.refits import (
    Splits,
    align_log_proba,
    iter_refits,
    take_samples,
    to_indexable,
)

_MAX_CLOSED_FORM_FOLDS = 100_000
_MAX_REFIT_FOLDS = 200
# The number of merged leave-one-out folds is this divided by the cost of a fold, within the range.
_MERGED_FOLD_BUDGET = 6e6
_MERGED_FOLD_RANGE = (20, 10_000)


@runtime_checkable
class Splitter(Protocol):
    """A scikit-learn cross-validation splitter."""

    def split(self, X: MatrixLike, y: np.ndarray, groups: Groups, /) -> Splits: ...


def out_of_fold_proba(
    model: BaseEstimator,
    X: MatrixLike,
    y: LabelsLike,
    cv: int | str | Splitter | Splits = 10,
    groups: Groups = None,
    *,
    log: bool = False,
) -> np.ndarray:
    """Predict each sample with the model that is fitted without its fold.

    Parameters
    ----------
    model : scikit-learn classifier
        It is not modified. A tuned model is tuned again in each fold.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    cv : int, "loo", splitter or iterable of (train, test), default=10
        An integer gives unshuffled stratified folds. Every sample must be held out once.
    groups : array-like of shape (n_samples,), optional
        As in `make_folds`.
    log : bool, default=False
        Whether to return logarithms.

    Returns
    -------
    ndarray of shape (n_samples, n_classes)
        Probabilities of the sorted classes.

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> X, y = [[1], [2], [3], [7], [8], [9]], list("aaabbb")
    >>> out_of_fold_proba(GaussianNaiveBayes(), X, y, cv="loo").argmax(axis=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    validator = CrossValidator(model, X, y, groups)
    if isinstance(cv, str) or not isinstance(cv, Splitter | Iterable):
        return validator._predict_folds(make_folds(validator.y_encoded, cv, groups), log)
    pairs = cv.split(X, validator.y_encoded, groups) if isinstance(cv, Splitter) else cv
    splits = [(np.asarray(pair[0]), np.asarray(pair[1])) for pair in pairs]
    folds = [test for _, test in splits]
    _validate_folds(folds, validator.n_samples)
    if all(_is_partition(split, validator.n_samples) for split in splits):
        return validator._predict_folds(folds, log)
    return validator._predict_folds(folds, log, splits=splits)


def _validate_folds(folds: Sequence[np.ndarray], n_samples: int) -> None:
    if len(folds) < 2 or not _is_partition(folds, n_samples):
        raise InputError("cv must hold out every sample exactly once, as KFold does.")


def _is_partition(parts: Sequence[np.ndarray], n_samples: int) -> bool:
    if sum(map(len, parts)) != n_samples:
        return False
    return bool(np.bincount(np.concatenate(parts), minlength=n_samples)[:n_samples].all())


class CrossValidator:
    """Evaluates one model on many splits of one data set, which it encodes only once.

    Parameters
    ----------
    model : scikit-learn classifier
        Fitted or not. It is not modified.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    groups : array-like of shape (n_samples,), optional
        Passed to a model that tunes itself.

    Attributes
    ----------
    classes : ndarray of shape (n_classes,)
    y_encoded : ndarray of shape (n_samples,)
    groups : ndarray, Categorical or None
    n_samples : int

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> validator = CrossValidator(GaussianNaiveBayes(), [[1], [2], [5], [6]], list("aabb"))
    >>> validator.score_split(np.array([0, 2]), np.array([1, 3]))
    [1.0]
    """

    def __init__(
        self, model: BaseEstimator, X: MatrixLike, y: LabelsLike, groups: Groups = None
    ) -> None:
        self._model, self._X, self._y = model, to_indexable(model, X), y
        self._is_mergeable = isinstance(model, BaseNaiveBayes) and model.is_mergeable
        if self._is_mergeable:
            self.classes, self.y_encoded = self._data.classes, self._data.targets.y_encoded
        else:
            self.classes, self.y_encoded = encode_labels(y)
        self.n_samples = len(self.y_encoded)
        self.groups = to_group_array(groups, self.n_samples)

    @cached_property
    def _data(self) -> TrainingData:
        return self._model._encode_training_data(self._X, self._y)

    def predict_log_proba(
        self, folds: Sequence[np.ndarray], progress: ProgressCallback = ignore_progress
    ) -> np.ndarray:
        """Return out-of-fold log probabilities of shape (n_samples, n_classes).

        `folds` holds the test indices of each fold, as from `make_folds`.
        """
        _validate_folds(folds, self.n_samples)
        return self._predict_folds(folds, log=True, progress=progress)

    def _predict_folds(
        self,
        folds: Sequence[np.ndarray],
        log: bool,
        progress: ProgressCallback = ignore_progress,
        splits: Splits | None = None,
    ) -> np.ndarray:
        """Predict `folds`. With `splits`, refit on their training sets instead of on the rest."""
        if self._is_mergeable and splits is None:
            result = predict_merged_folds(self._data, folds, log, progress)
            folds, progress = self._model._find_unmergeable_folds(self._X, folds), ignore_progress
            if not folds:
                return result
        else:
            result = np.empty((self.n_samples, len(self.classes)))
        predictions = self._iter_refit_predictions(self._model, splits or self._to_splits(folds))
        for count, (test, log_proba) in enumerate(predictions, start=1):
            result[test] = log_proba if log else np.exp(log_proba)
            progress(count / len(folds))
        return result

    def _to_splits(self, folds: Sequence[np.ndarray]) -> Splits:
        return ((find_training_indices(test, self.n_samples), test) for test in folds)

    def _iter_refit_predictions(
        self, model: BaseEstimator, splits: Splits
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for _, test, fitted, _ in iter_refits(model, self._X, self._y, splits, self.groups):
            yield test, align_log_proba(fitted, take_samples(self._X, test), self.classes)

    def score_split(self, train: np.ndarray, *tests: np.ndarray) -> list[float]:
        """Fit on the indices `train`, and return the accuracy on each set of indices in `tests`."""
        if self._is_mergeable:
            predictor = Predictor.from_data(self._data[train])
            X_encoded = self._data.X_encoded
            predictions = [predictor.predict_class_indices(X_encoded[test]) for test in tests]
        else:
            (refit,) = iter_refits(self._model, self._X, self._y, [(train, train[:0])], self.groups)
            labels = (refit.model.predict(take_samples(self._X, test)) for test in tests)
            predictions = [merge_classes(self.classes, each)[2] for each in labels]
        pairs = zip(predictions, tests, strict=True)
        return [float(np.mean(predicted == self.y_encoded[test])) for predicted, test in pairs]

    def iter_smoothing_predictions(
        self, folds: Sequence[np.ndarray], parameter: str, values: Sequence[float]
    ) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """Predict each fold with each of `values` for "alpha" or "var_smoothing" in all features.

        A tuned model must be fitted, and keeps the other settings that it chose.

        Yields
        ------
        test : ndarray of shape (n_test,)
        value_index : int
        log_proba : ndarray of shape (n_test, n_classes)
        """
        if not isinstance(self._model, BaseNaiveBayes):
            for split in self._to_splits(folds):
                for index, value in enumerate(values):
                    model = clone(self._model).set_params(**{parameter: value})
                    yield split[1], index, next(self._iter_refit_predictions(model, [split]))[1]
            return
        data = self._data
        for test, test_data, statistics in iter_merged_folds(data, folds):
            for index, value in enumerate(values):
                likelihoods = [
                    replace(
                        each, hyperparameters=replace(each.hyperparameters, **{parameter: value})
                    )
                    for each in data.likelihoods
                ]
                predictor = Predictor(likelihoods, statistics, data.classes, data.priors)
                yield test, index, predictor.predict_proba(test_data.X_encoded, log=True)

    @cached_property
    def _likelihood_classes(self) -> list[type[Likelihood]]:
        """The likelihood of each feature. Other estimators are assumed to cost as much."""
        if self._is_mergeable:
            names = self._data.schema.likelihood_names
        elif hasattr(self._model, "likelihoods_"):
            names = self._model.likelihoods_.values()
        else:
            model = NaiveBayes(getattr(self._model, "likelihoods", None))
            names = model._resolve_likelihoods(to_matrix(self._X))
        return [LIKELIHOODS[name] for name in names]

    @property
    def _cost_per_value(self) -> int:
        """The relative cost of the slowest likelihood that is not for text."""
        classes = set(self._likelihood_classes)
        costs = (each.relative_cost for each in classes if each.feature_type != FeatureType.TEXT)
        return max(costs, default=1)

    @property
    def has_closed_form_leave_one_out(self) -> bool:
        """Whether leaving each sample out costs about as much as one prediction of all."""
        is_plain = self._is_mergeable and self.groups is None
        return is_plain and has_closed_form_leave_one_out(self._data)

    @property
    def max_leave_one_out_folds(self) -> int:
        """The greatest number of leave-one-out folds that takes an interactive amount of time."""
        if not self._is_mergeable:
            return _MAX_REFIT_FOLDS
        if self.has_closed_form_leave_one_out:
            return _MAX_CLOSED_FORM_FOLDS
        n_distributions = len(self._likelihood_classes) * len(self.classes)
        fold_cost = n_distributions * (2 * self._cost_per_value - 1)
        return int(np.clip(_MERGED_FOLD_BUDGET // fold_cost, *_MERGED_FOLD_RANGE))

    @property
    def estimated_cost(self) -> float:
        """The approximate work of one fit and prediction, in units of one Gaussian value."""
        n_values = sum(
            each.relative_cost if each.feature_type == FeatureType.TEXT else 1
            for each in self._likelihood_classes
        )
        cost = (
            self.n_samples * (n_values + 20) * self._cost_per_value * (1 + len(self.classes) / 10)
        )
        return cost if self._is_mergeable else 10 * cost + 3e6
