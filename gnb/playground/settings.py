"""Everything that decides a frame of the playground, apart from its points."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from gnb.model import replace_priors

MAX_SMOOTHING = 2.0
MIN_PRIOR = 0.01

type Position = tuple[float, float]


class Classifier(StrEnum):
    """The classifiers whose boundary can be shown beside that of Gaussian naive Bayes."""

    KERNEL = "kernel"
    QDA = "qda"
    LOGISTIC_REGRESSION = "logistic-regression"
    NEAREST_NEIGHBORS = "nearest-neighbours"


@dataclass(frozen=True)
class PlaygroundSettings:
    """The state of the controls.

    Attributes
    ----------
    amount : float or None
        The value of the scene's slider, or None for its default.
    prior_weights : tuple of float or None
        One positive weight for each of the `MAX_CLASSES`, or None for the class proportions.
    probe : (float, float)
        A position, in fractions of the axes.
    """

    amount: float | None = None
    prior_weights: tuple[float, ...] | None = None
    var_smoothing: float = 0.0
    comparison: Classifier | None = None
    probe: Position = (0.45, 0.7)

    def compute_priors(self, class_count: np.ndarray) -> np.ndarray:
        """Return (MAX_CLASSES,) probabilities, with 0 for a class without points."""
        weights = np.where(class_count > 0, self.prior_weights or class_count, 0.0)
        return weights / (weights.sum() or 1)

    def replace_prior(
        self, class_index: int, prior: float, class_count: np.ndarray
    ) -> PlaygroundSettings:
        """Give one class `prior`. The other classes share the rest in their present ratio."""
        if not np.delete(class_count, class_index).any():
            return self
        priors = replace_priors(self.compute_priors(class_count), {class_index: prior})
        # A class that is painted later starts with an average weight.
        weights = np.where(priors > 0, priors, 1 / np.count_nonzero(class_count))
        return replace(self, prior_weights=tuple(float(f"{each:.4g}") for each in weights))
