"""How well each feature separates the classes on its own."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.special import softmax

from gnb.evaluation.metrics import compute_brier_scores
from gnb.inspection.nomogram_axes import ClassPair, compute_distance
from gnb.model import BaseNaiveBayes
from gnb.model_selection import Groups, compute_single_feature_evidence, subsample_indices

_MAX_TERMS = 1_500_000


def get_ranking_sample_size(model: BaseNaiveBayes) -> int:
    """Return the number of training rows on which `rank_features` scores at most."""
    return int(np.clip(_MAX_TERMS // (model.n_features_in_ * len(model.classes_)), 100, 3_000))


def rank_features(
    model: BaseNaiveBayes, X: pd.DataFrame, y: pd.Categorical, groups: Groups | None = None
) -> pd.DataFrame:
    """Score each feature as the only one of a `model` fitted on `X` and `y`, best first.

    The columns are feature, accuracy and brier_skill_score: the proportion of the Brier score
    of the class frequencies that the feature removes, from 0 (useless) to 1 (perfect).
    """
    indices = subsample_indices(np.arange(len(X)), get_ranking_sample_size(model))
    y_true = pd.Index(model.classes_).get_indexer(np.asarray(y[indices]))
    evidence = compute_single_feature_evidence(model, X, y, indices, groups)
    frequencies = model.class_count_ / model.class_count_.sum()
    proba = softmax(evidence + np.log(np.maximum(frequencies, 1e-300)), axis=2)
    reference = compute_brier_scores(y_true, np.tile(frequencies, (len(y_true), 1))).mean()
    skill = 1 - compute_brier_scores(y_true, proba).mean(axis=0) / reference
    # Accuracy follows the model's own prior, which may be typed or, for complement, absent.
    y_pred = (evidence + model.log_prior_).argmax(axis=2)
    table = pd.DataFrame(
        {
            "feature": model.features_,
            "brier_skill_score": skill.clip(min=0).round(12),
            "accuracy": (y_pred == y_true[:, None]).mean(axis=0),
        }
    )
    return table.iloc[np.argsort(-skill.round(12), kind="stable")].reset_index(drop=True)


def rank_features_by_distance(model: BaseNaiveBayes) -> list[Hashable]:
    """Order the features by how far apart the two largest classes are. This needs no rows."""
    if len(model.classes_) < 2:
        return model.features_
    classes = ClassPair(*np.argsort(-model.class_count_, kind="stable")[:2].tolist())
    return sorted(model.features_, key=lambda each: -compute_distance(model, each, classes))
