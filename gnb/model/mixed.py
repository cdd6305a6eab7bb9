"""Naive Bayes for features of mixed types."""

from collections.abc import Mapping, Sequence
from typing import override

import numpy as np

from gnb.errors import InputError
from gnb.feature_types import FeatureType
from gnb.model.aliases import ByLabel, FeatureNames, LikelihoodNames, Matrix, Priors
from gnb.model.base import BaseNaiveBayes
from gnb.model.inference import find_decisive_folds, infer_likelihood_names
from gnb.model.likelihoods import LIKELIHOODS
from gnb.model.likelihoods.base import Hyperparameters, Likelihood
from gnb.model.statistics import Schema
from gnb.model.validation import get_column_names, select_columns, validate_number


class NaiveBayes(BaseNaiveBayes):
    """Naive Bayes with a likelihood per feature: Gaussian, categorical or token counts.

    Parameters
    ----------
    likelihoods : str or mapping from feature to str, optional
        Keys of `gnb.model.LIKELIHOODS`. Features without one get that of `infer_likelihood_names`.
    alpha : float or mapping by feature, default=1.0
        Added to every count.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional
        By default, the class proportions.
    var_smoothing : float or mapping by feature, default=0.0
        The proportion of a feature's overall variance that is added to each class's variance.
    ddof : float, default=0
        The divisor of a variance is n - `ddof`.
    bandwidth : float or mapping by feature, default=1.0
        A factor on the kernel likelihood's bandwidth.
    binarize : float or None, default=0.0
        The threshold of the Bernoulli likelihood. With None, values must be 0 or 1.
    weights : mapping by feature, optional
        Factors on the features' evidence, 1 by default.
    temperature : float, default=1.0
        The divisor of all evidence.

    Attributes
    ----------
    likelihoods_ : dict
        The name of each feature's likelihood. `BaseNaiveBayes` lists the other attributes.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"height": [1, 2, 5, 6], "color": ["red", "red", "blue", "red"]})
    >>> model = NaiveBayes().fit(X, ["a", "a", "b", "b"])
    >>> model.likelihoods_
    {'height': 'gaussian', 'color': 'categorical'}
    >>> model.predict_proba([[None, "blue"]]).round(2).tolist()
    [[0.33, 0.67]]
    """

    def __init__(
        self,
        likelihoods: LikelihoodNames = None,
        alpha: float | ByLabel[float] = 1.0,
        *,
        priors: Priors = None,
        var_smoothing: float | ByLabel[float] = 0.0,
        ddof: float = 0,
        bandwidth: float | ByLabel[float] = 1.0,
        binarize: float | None = 0.0,
        weights: ByLabel[float] | None = None,
        temperature: float = 1.0,
    ) -> None:
        self.likelihoods = likelihoods
        self.alpha = alpha
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.ddof = ddof
        self.bandwidth = bandwidth
        self.binarize = binarize
        self.weights = weights
        self.temperature = temperature

    @override
    def _resolve_likelihoods(self, X: Matrix) -> tuple[str, ...]:
        features = get_column_names(X) or range(X.shape[1])
        if isinstance(self.likelihoods, str):
            _validate_likelihood_name(self.likelihoods)
            return (self.likelihoods,) * len(features)
        if not isinstance(self.likelihoods, Mapping | None):
            raise InputError(
                f"likelihoods must be None, a name or a mapping, got {self.likelihoods!r}."
            )
        names = dict(self.likelihoods or {})
        _validate_keys("likelihoods", names, features)
        for name in names.values():
            _validate_likelihood_name(name)
        if unnamed := [index for index, feature in enumerate(features) if feature not in names]:
            inferred = infer_likelihood_names(select_columns(X, unnamed))
            names.update(zip((features[index] for index in unnamed), inferred, strict=True))
        return tuple(names[feature] for feature in features)

    @override
    def _find_unmergeable_folds(self, X: Matrix, folds: Sequence[np.ndarray]) -> list[np.ndarray]:
        if isinstance(self.likelihoods, str):
            return []
        features, given = get_column_names(X) or range(X.shape[1]), self.likelihoods or {}
        inferred = [index for index, feature in enumerate(features) if feature not in given]
        return find_decisive_folds(select_columns(X, inferred), folds) if inferred else []

    @override
    def _build_likelihoods(self, schema: Schema) -> Sequence[Likelihood]:
        features = schema.features
        validate_number("temperature", self.temperature, minimum=1e-6)
        weights = self._expand_parameter("weights", features, 1.0)
        for weight in set(weights):
            validate_number("Each value of weights", weight, minimum=0)
        settings = zip(
            schema.likelihood_names,
            self._expand_parameter("alpha", features, Hyperparameters.alpha),
            self._expand_parameter("var_smoothing", features, Hyperparameters.var_smoothing),
            self._expand_parameter("bandwidth", features, Hyperparameters.bandwidth),
            strict=True,
        )
        # Features with equal settings share a likelihood, but each text has its own vocabulary.
        groups: dict[tuple[tuple[str, float, float, float], int | None], list[int]] = {}
        for index, setting in enumerate(settings):
            is_text = LIKELIHOODS[setting[0]].feature_type == FeatureType.TEXT
            groups.setdefault((setting, index if is_text else None), []).append(index)
        scaled_weights = np.array(weights, dtype=np.float64) / self.temperature
        return [
            LIKELIHOODS[name](
                indices,
                [features[index] for index in indices],
                scaled_weights[indices],
                Hyperparameters(alpha, var_smoothing, self.ddof, bandwidth, self.binarize),
            )
            for ((name, alpha, var_smoothing, bandwidth), _), indices in groups.items()
        ]

    def _expand_parameter(self, name: str, features: FeatureNames, default: float) -> list[float]:
        """Return the value of the parameter `name` for each feature."""
        value = getattr(self, name)
        if isinstance(value, Mapping):
            _validate_keys(name, value, features)
            return [value.get(feature, default) for feature in features]
        if value is not None:
            validate_number(name, value, minimum=0)
        return [default if value is None else value] * len(features)


def _validate_likelihood_name(name: object) -> None:
    if not isinstance(name, str) or name not in LIKELIHOODS:
        raise InputError(f"Unknown likelihood {name!r}. Choose from: {', '.join(LIKELIHOODS)}.")


def _validate_keys(parameter: str, mapping: ByLabel[object], features: FeatureNames) -> None:
    if unknown := set(mapping) - set(features):
        raise InputError(
            f"{parameter} has the key {min(map(repr, unknown))}, which is not a column of X."
        )
