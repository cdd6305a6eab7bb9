"""The terms of a prediction, before they are added."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gnb.i18n import _
from gnb.model.aliases import FeatureNames, Matrix
from gnb.model.notebook import MAX_DISPLAYED_SAMPLES, format_explanation_html
from gnb.model.validation import select_rows

if TYPE_CHECKING:
    from gnb.model.base import BaseNaiveBayes


@dataclass(frozen=True, eq=False)
class Explanation:
    """The result of `explain`: `log_prior + evidence.sum(axis=1)` is the joint log probability.

    Attributes
    ----------
    log_prior : ndarray of shape (n_classes,)
    evidence : ndarray of shape (n_samples, n_features, n_classes)
        The weighted log likelihood of each value.
    features : sequence of length n_features
        Column names, or indices.
    classes : ndarray of shape (n_classes,)

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0, 1], [2, 2], [4, 3], [6, 5]], list("aabb"))
    >>> explanation = model.explain([[1, None]])
    >>> explanation.evidence.round(2).tolist()
    [[[-0.92, -8.92], [0.0, 0.0]]]
    >>> explanation.left_out.tolist()
    [[False, True]]
    """

    log_prior: np.ndarray
    evidence: np.ndarray
    features: FeatureNames
    classes: np.ndarray
    _model: BaseNaiveBayes = field(repr=False)
    _X: Matrix = field(repr=False)

    @property
    def predicted_classes(self) -> np.ndarray:
        """The labels that `predict` gives, of shape (n_samples,)."""
        return self._model.predict(self._X)

    def to_frame(self) -> pd.DataFrame:
        """Return the terms, with one column per class.

        The index has the levels row and term. Each row's terms are "(prior)" and its features,
        so `frame.groupby("row").sum()` is the joint log probability.

        Examples
        --------
        >>> from gnb import GaussianNaiveBayes
        >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], list("aabb"))
        >>> model.explain([[1]]).to_frame().round(2).loc[0, "b"].to_dict()
        {'(prior)': -0.69, 0: -8.92}
        """
        n_samples, n_features, n_classes = self.evidence.shape
        priors = np.broadcast_to(self.log_prior, (n_samples, 1, n_classes))
        terms = np.concatenate([priors, self.evidence], axis=1).reshape(-1, n_classes)
        rows = self._X.index if isinstance(self._X, pd.DataFrame) else pd.RangeIndex(n_samples)
        names = pd.Index(["(prior)", *self.features], tupleize_cols=False)
        levels = rows.to_flat_index().repeat(n_features + 1), np.tile(names, n_samples)
        index = pd.MultiIndex.from_arrays(levels, names=["row", "term"])
        return pd.DataFrame(terms, index, pd.Index(self.classes, name="class", tupleize_cols=False))

    def get_top_reasons(self, n_reasons: int = 3) -> pd.DataFrame:
        """Return the values that speak most for each sample's predicted class, in words.

        Parameters
        ----------
        n_reasons : int, default=3
            At most 20.

        Returns
        -------
        DataFrame of shape (n_samples, n_reasons)
            Each reason ends in its natural-log odds against the runner-up. A text gives single
            words. Where fewer values speak for the class, the rest is empty. Where none does, the
            reason is the prior or the decision rule.

        Examples
        --------
        >>> from gnb import NaiveBayes
        >>> model = NaiveBayes().fit(pd.DataFrame({"size": [0, 2, 4, 6]}), list("aabb"))
        >>> model.explain([[1]]).get_top_reasons(2).iloc[0].to_dict()
        {'reason 1': 'size = 1 (+8.0)', 'reason 2': ''}
        """
        return self._model.get_top_reasons(self._X, n_reasons)

    def _repr_html_(self) -> str:
        n_samples = len(self.evidence)
        first_rows = select_rows(self._X, np.arange(min(n_samples, MAX_DISPLAYED_SAMPLES)))
        return format_explanation_html(self._model.explain(first_rows), n_samples)

    @property
    def left_out(self) -> np.ndarray:
        """Mask of shape (n_samples, n_features) of the values that add no term."""
        return np.logical_not(self.evidence.any(axis=2))

    @property
    def notes(self) -> list[str]:
        """One sentence for each feature that was left out of any sample."""
        counts = self.left_out.sum(axis=0)
        return [
            _(
                "{feature!r} was left out in {count} of {total} rows: "
                "it is missing, unseen in training or carries no evidence.",
                feature=self.features[index],
                count=counts[index],
                total=len(self.evidence),
            )
            for index in counts.nonzero()[0]
        ]
