"""Samples that resemble no class, and the features that cause it."""

import numpy as np

from gnb.model.likelihoods.base import RARE_EVENT_SCORE
from gnb.model.predictor import Predictor
from gnb.model.statistics import EncodedFeatures

_MAX_OUTLIER_FEATURES = 5
# A feature is reported if its outlier score reaches this, or half of the greatest score.
_MIN_FEATURE_SCORE = 9.0


def compute_outlier_threshold(n_terms: np.ndarray) -> np.ndarray:
    """Return the greatest usual outlier score of a sample with `n_terms` known values.

    It is far above a chi-squared quantile, since real features are correlated and heavy-tailed.
    Without any known value, only unseen categories score, and one rare event suffices.
    """
    return np.where(n_terms > 0, 20 + 2.5 * n_terms, RARE_EVENT_SCORE)


def detect_outliers(predictor: Predictor, X: EncodedFeatures) -> np.ndarray:
    """Return whether each sample's outlier score exceeds the threshold in every class."""
    is_outlier = np.empty(X.n_samples, dtype=bool)
    has_samples = predictor.statistics.class_count > 0
    for rows, chunk in predictor.iter_chunks(X):
        scores = np.zeros((len(has_samples), chunk.n_samples))
        n_terms = np.zeros(chunk.n_samples)
        for fitted, matrix in predictor.pair_features(chunk):
            result = fitted.compute_outlier_scores(matrix)
            scores += result.scores
            n_terms += result.n_terms
        is_outlier[rows] = scores[has_samples].min(axis=0) > compute_outlier_threshold(n_terms)
    return is_outlier


def find_outlier_feature_indices(predictor: Predictor, X: EncodedFeatures) -> list[int]:
    """Return the features that make the one sample in `X` an outlier, the most extreme first."""
    if not detect_outliers(predictor, X)[0]:
        return []
    scores = np.zeros((predictor.n_features, len(predictor.classes)))
    for fitted, matrix in predictor.pair_features(predictor.align_features(X)):
        scores[fitted.likelihood.feature_indices] = fitted.compute_feature_outlier_scores(matrix)[0]
    scores = scores[:, predictor.statistics.class_count > 0].clip(0, 1e300)
    # Logarithms keep one extreme value from choosing the nearest class for all other features.
    nearest = scores[:, np.log1p(scores).sum(axis=0).argmin()]
    order = np.argsort(-nearest, kind="stable")[:_MAX_OUTLIER_FEATURES]
    return order[nearest[order] >= min(_MIN_FEATURE_SCORE, nearest.max() / 2)].tolist()
