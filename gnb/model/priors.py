"""The `priors` parameter, and the class probabilities that it gives."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.i18n import Message
from gnb.model.aliases import Priors

_SUM_TOLERANCE = 1e-6


def compute_class_prior(priors: Priors, classes: np.ndarray, class_count: np.ndarray) -> np.ndarray:
    """Return probabilities that sum to 1. A class without training samples gets 0."""
    if not class_count.any():
        raise InputError("Every sample_weight is zero, so there is nothing to learn from.")
    if priors is None:
        return class_count / class_count.sum()
    prior = order_priors(priors, classes) * (class_count > 0)
    if not prior.any():
        raise InputError(
            Message("zero_priors", "Every class that has training rows has a prior of zero.")
        )
    return prior / prior.sum()


def order_priors(priors: Priors, classes: np.ndarray) -> np.ndarray:
    """Return the given priors in the order of `classes`, or ones if no numbers are given."""
    values, by_class = validate_priors(priors), convert_labeled_series(priors)
    if values is None:
        return np.ones(len(classes))
    if not isinstance(by_class, Mapping):
        if len(values) != len(classes):
            raise make_prior_count_error(len(classes), len(values))
        return values
    missing = [label for label in classes.tolist() if label not in by_class]
    if missing:
        raise InputError(f"priors has no entry for the class {missing[0]!r}.")
    return np.array([by_class[label] for label in classes.tolist()], dtype=np.float64)


def make_prior_count_error(n_classes: int, n_priors: int) -> InputError:
    """Return the error for priors of the wrong length."""
    return InputError(
        f"priors must have one entry per class: expected {n_classes}, got {n_priors}."
    )


def convert_labeled_series(value: object) -> object:
    """Return a Series with labels, as from `value_counts`, as a dict. Other values pass through."""
    if isinstance(value, pd.Series) and value.index.tolist() != [*range(len(value))]:
        return value.to_dict()
    return value


def validate_priors(priors: Priors) -> np.ndarray | None:
    """Return the numbers in `priors`, or None if it is None or "equal"."""
    if priors is None or (isinstance(priors, str) and priors == "equal"):
        return None
    try:
        values = np.array(list(priors.values()) if isinstance(priors, Mapping) else priors, float)
    except TypeError, ValueError:
        raise InputError(f'priors must be None, "equal" or numbers, got {priors!r}.') from None
    if values.ndim != 1 or not np.isfinite(values).all():
        raise InputError(f"priors must be one finite number per class, got {priors!r}.")
    if (values < 0).any():
        raise InputError(
            Message(
                "negative_prior",
                "The priors must not be negative, but one is {value:g}.",
                value=float(values.min()),
            )
        )
    if abs(values.sum() - 1) > _SUM_TOLERANCE:
        raise InputError(
            Message(
                "invalid_prior_sum",
                "The priors must sum to 1, but they sum to {total:.8g}.",
                total=float(values.sum()),
            )
        )
    return values


def replace_priors(priors: np.ndarray, edited: Mapping[int, float]) -> np.ndarray:
    """Set the priors at the indices in `edited`. The others share the rest in their present ratio.

    Examples
    --------
    >>> replace_priors(np.array([0.2, 0.2, 0.6]), {0: 0.6}).round(2).tolist()
    [0.6, 0.1, 0.3]
    """
    is_free = ~np.isin(np.arange(len(priors)), list(edited))
    weights = priors * is_free if priors[is_free].any() else is_free.astype(np.float64)
    result = weights / (weights.sum() or 1) * max(1 - sum(edited.values()), 0)
    result[list(edited)] = list(edited.values())
    return result / result.sum() if result.any() else priors
