"""The evidence of each feature when it is a model's only feature."""

from dataclasses import replace

import numpy as np

from gnb.model import BaseNaiveBayes, LabelsLike, Likelihood, MatrixLike
from gnb.model.aliases import Matrix
from gnb.model.predictor import Predictor
from gnb.model.statistics import EncodedFeatures, TrainingData
from gnb.model.targets import EncodedTargets, encode_labels, merge_classes
from gnb.model.validation import select_columns, select_rows
from gnb.model_selection.folds import make_folds
from gnb.model_selection.groups import Groups, encode_groups
from gnb.model_selection.merged_folds import iter_merged_folds

_N_FOLDS = 5


def compute_single_feature_evidence(
    model: BaseNaiveBayes, X: MatrixLike, y: LabelsLike, indices: np.ndarray, groups: Groups = None
) -> np.ndarray:
    """Compute the unweighted evidence that each feature would give on its own.

    Texts and high-cardinality categories memorize their training samples, so their evidence is
    out-of-fold. A lone feature of a joint likelihood, such as the multinomial, gives none.

    Parameters
    ----------
    model : BaseNaiveBayes
        Fitted on `X` and `y`.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    indices : ndarray of shape (n_indices,)
        The samples to score.
    groups : array-like of shape (n_samples,), optional
        As in `make_folds`.

    Returns
    -------
    ndarray of shape (n_indices, n_features, n_classes)

    Examples
    --------
    >>> from gnb import NaiveBayes
    >>> X, y = [[0], [2], [4], [6]], list("aabb")
    >>> model = NaiveBayes(temperature=10).fit(X, y)
    >>> compute_single_feature_evidence(model, X, y, np.array([1])).round(2).tolist()
    [[[-1.42, -5.42]]]
    """
    matrix, predictor = model._match_features(X), model._get_predictor()
    X_encoded = model._encode_features(select_rows(matrix, indices))
    evidence = predictor.compute_evidence(X_encoded, weighted=False)
    held_out_likelihoods = []
    for fitted in predictor.fitted_likelihoods:
        if fitted.likelihood.is_joint:
            evidence[:, fitted.likelihood.feature_indices] = 0.0
        elif features := fitted.find_high_cardinality_features():
            held_out_likelihoods.append(fitted.likelihood.select_features(features))
    if not held_out_likelihoods:
        return evidence
    classes, y_encoded = encode_labels(y)
    class_indices = merge_classes(model.classes_, classes)[2]
    targets = EncodedTargets(class_indices[y_encoded], len(model.classes_))
    if folds := make_inner_folds(targets.y_encoded, groups):
        for likelihood in held_out_likelihoods:
            data = _encode_subset(model, likelihood, matrix, targets)
            evidence[:, likelihood.feature_indices] = _compute_held_out(data, folds, indices)
    return evidence


def make_inner_folds(y_encoded: np.ndarray, groups: Groups) -> list[np.ndarray]:
    """Return up to five shuffled folds, or none if there is only one sample or group."""
    n_units = len(y_encoded) if groups is None else encode_groups(groups, len(y_encoded)).max() + 1
    return make_folds(y_encoded, min(_N_FOLDS, n_units), groups, seed=0) if n_units > 1 else []


def _encode_subset(
    model: BaseNaiveBayes, likelihood: Likelihood, X: Matrix, targets: EncodedTargets
) -> TrainingData:
    """Encode the features of `likelihood` as if they were all of `X`."""
    columns = select_columns(X, likelihood.feature_indices)
    likelihoods = [replace(likelihood, feature_indices=range(columns.shape[1]))]
    X_encoded = EncodedFeatures.from_matrix(likelihoods, columns)
    return TrainingData(model._schema, likelihoods, None, model.classes_, X_encoded, targets)


def _compute_held_out(
    data: TrainingData, folds: list[np.ndarray], indices: np.ndarray
) -> np.ndarray:
    evidence = np.empty((len(indices), len(data.likelihoods[0].weights), len(data.classes)))
    for test, _, statistics in iter_merged_folds(data, folds):
        is_in_fold = np.isin(indices, test)
        predictor = Predictor.from_data(data, statistics)
        X_encoded = data.X_encoded[indices[is_in_fold]]
        evidence[is_in_fold] = predictor.compute_evidence(X_encoded, weighted=False)
    return evidence
