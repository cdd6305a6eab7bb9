"""Fitting any scikit-learn classifier again on each split."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import NamedTuple, cast

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.validation import has_fit_parameter

from gnb.model import BaseNaiveBayes, LabelsLike, MatrixLike, encode_labels
from gnb.model.priors import compute_class_prior
from gnb.model.targets import merge_classes, validate_label_count
from gnb.model.validation import to_matrix
from gnb.model_selection.groups import Groups, take_groups, to_group_array

type Splits = Iterable[tuple[np.ndarray, np.ndarray]]


class Refit(NamedTuple):
    """A split's indices, the model fitted on `train`, and the duration of that fit."""

    train: np.ndarray
    test: np.ndarray
    model: BaseEstimator
    fit_seconds: float


def iter_refits(
    model: BaseEstimator, X: MatrixLike, y: LabelsLike, splits: Splits, groups: Groups = None
) -> Iterator[Refit]:
    """Fit a clone of `model` on the training samples of each split.

    Parameters
    ----------
    model : scikit-learn classifier
        It is not modified.
    X : array-like of length n_samples
    y : array-like of shape (n_samples,)
    splits : iterable of (train, test) index arrays
    groups : array-like of shape (n_samples,), optional
        Passed to a `fit` that takes groups, also in the last step of a pipeline.

    Yields
    ------
    Refit

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> splits = [(np.array([0, 2]), np.array([1, 3]))]
    >>> (refit,) = iter_refits(GaussianNaiveBayes(), [[1], [2], [5], [6]], list("aabb"), splits)
    >>> refit.model.theta_.tolist()
    [[1.0], [5.0]]
    """
    classes, y_encoded = encode_labels(y)
    X, group_array = to_indexable(model, X), to_group_array(groups, len(y_encoded))
    validate_label_count(len(y_encoded), X.shape[0] if hasattr(X, "shape") else len(cast(Sized, X)))
    template = clone(model)
    if isinstance(model, BaseNaiveBayes) and not isinstance(model.priors, str | None):
        # A mapping stays valid for a split that lacks a class.
        prior = compute_class_prior(model.priors, classes, np.ones(len(classes)))
        name = "priors" if "priors" in model.get_params() else "estimator__priors"
        template.set_params(**{name: dict(zip(classes.tolist(), prior.tolist(), strict=True))})
    groups_parameter = None if groups is None else _find_groups_parameter(model)
    for train, test in splits:
        options = {groups_parameter: take_groups(group_array, train)} if groups_parameter else {}
        unfitted, X_train, y_train = clone(template), take_samples(X, train), y_encoded[train]
        start = time.perf_counter()
        fitted = unfitted.fit(X_train, classes[y_train], **options)
        yield Refit(train, test, fitted, time.perf_counter() - start)


def _find_groups_parameter(model: BaseEstimator) -> str | None:
    if isinstance(model, Pipeline):
        step_name, step = model.steps[-1]
        parameter = _find_groups_parameter(step)
        return parameter and f"{step_name}__{parameter}"
    return "groups" if has_fit_parameter(model, "groups") else None


def to_indexable(model: BaseEstimator, X: MatrixLike) -> MatrixLike:
    """Return `X` in a form that `model` and `take_samples` both accept."""
    return to_matrix(X) if isinstance(model, BaseNaiveBayes) else indexable(X)[0]


def take_samples(X: MatrixLike, indices: np.ndarray) -> MatrixLike:
    """Return the rows of any scikit-learn input, such as a list of texts."""
    return _safe_indexing(X, indices)


def align_log_proba(fitted_model: BaseEstimator, X: MatrixLike, classes: np.ndarray) -> np.ndarray:
    """Predict log probabilities with one column for each of `classes`.

    Parameters
    ----------
    fitted_model : scikit-learn classifier
        It has `predict_proba`, and no class outside `classes`.
    X : array-like of length n_samples
    classes : ndarray of shape (n_classes,)

    Returns
    -------
    ndarray of shape (n_samples, n_classes)
        -inf for the classes that the model lacks.

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2]], ["a", "c"])
    >>> np.exp(align_log_proba(model, [[1]], np.array(["a", "b", "c"]))).round(2).tolist()
    [[0.5, 0.0, 0.5]]
    """
    with np.errstate(divide="ignore"):
        if hasattr(fitted_model, "predict_log_proba"):
            log_proba = fitted_model.predict_log_proba(X)
        else:
            log_proba = np.log(fitted_model.predict_proba(X))
    union, columns, fitted_columns = merge_classes(np.asarray(classes), fitted_model.classes_)
    result = np.full((len(log_proba), len(union)), -np.inf)
    result[:, fitted_columns] = log_proba
    return result[:, columns]
