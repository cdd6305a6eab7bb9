"""The classic estimators, in which one likelihood owns every feature."""

from collections.abc import Sequence
from dataclasses import fields
from typing import ClassVar, cast, override

import numpy as np
from sklearn.utils import Tags

from gnb.feature_types import FeatureType
from gnb.model.aliases import Matrix, Priors
from gnb.model.base import BaseNaiveBayes
from gnb.model.likelihoods.base import FittedLikelihood, Hyperparameters, Likelihood
from gnb.model.likelihoods.bernoulli import Bernoulli, FittedBernoulli
from gnb.model.likelihoods.categorical import Categorical
from gnb.model.likelihoods.fitted_categorical import FittedCategorical
from gnb.model.likelihoods.gaussian import FittedGaussian, Gaussian
from gnb.model.likelihoods.multinomial import Complement, FittedMultinomial, Multinomial
from gnb.model.statistics import Schema
from gnb.model.targets import to_object_array

_HYPERPARAMETER_NAMES = tuple(field.name for field in fields(Hyperparameters))


class _SingleLikelihoodEstimator[Fitted: FittedLikelihood](BaseNaiveBayes):
    _likelihood: ClassVar[type[Likelihood]]

    @override
    def _resolve_likelihoods(self, X: Matrix) -> tuple[str, ...]:
        return (self._likelihood.name,) * X.shape[1]

    @override
    def _build_likelihoods(self, schema: Schema) -> Sequence[Likelihood]:
        values = {name: vars(self)[name] for name in _HYPERPARAMETER_NAMES if name in vars(self)}
        indices, weights = range(schema.n_features), np.ones(schema.n_features)
        return [self._likelihood(indices, schema.features, weights, Hyperparameters(**values))]

    def _get_fitted_likelihood(self) -> Fitted:
        return cast(Fitted, self._get_predictor().fitted_likelihoods[0])


class GaussianNaiveBayes(_SingleLikelihoodEstimator[FittedGaussian]):
    """Naive Bayes with a normal distribution per class and feature.

    Parameters
    ----------
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional
        By default, the class proportions.
    var_smoothing : float, default=0.0
        The proportion of a feature's overall variance that is added to each class's variance.
    ddof : float, default=0
        The divisor of a variance is n - `ddof`.

    Attributes
    ----------
    theta_, var_ : ndarray of shape (n_classes, n_features)
        The means and the smoothed variances. A constant feature has variance 0 and no evidence.

    Examples
    --------
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[2]]).round(3)
    array([[0.982, 0.018]])
    """

    _likelihood = Gaussian

    def __init__(self, priors: Priors = None, var_smoothing: float = 0.0, ddof: float = 0) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.ddof = ddof

    @property
    def theta_(self) -> np.ndarray:
        return self._get_fitted_likelihood().parameters.mean

    @property
    def var_(self) -> np.ndarray:
        return self._get_fitted_likelihood().parameters.variance


class _CountEstimator[Fitted: FittedLikelihood](_SingleLikelihoodEstimator[Fitted]):
    def __init__(self, alpha: float = 1.0, *, priors: Priors = None) -> None:
        self.alpha = alpha
        self.priors = priors

    @override
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = self._likelihood.feature_type == FeatureType.CATEGORY
        tags.input_tags.sparse = not tags.input_tags.categorical
        tags.input_tags.positive_only = issubclass(self._likelihood, Multinomial)
        # scikit-learn's checks score on Gaussian blobs, which are not counts.
        tags.classifier_tags.poor_score = True
        return tags


class MultinomialNaiveBayes(_CountEstimator[FittedMultinomial]):
    """Naive Bayes for counts, dense or sparse.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to every count.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional

    Attributes
    ----------
    feature_count_, feature_log_prob_ : ndarray of shape (n_classes, n_features)
        The summed counts, and the evidence of one count.

    Examples
    --------
    >>> model = MultinomialNaiveBayes().fit([[2, 0], [0, 2]], ["a", "b"])
    >>> model.predict_proba([[1, 0]]).round(2).tolist()
    [[0.75, 0.25]]
    """

    _likelihood: ClassVar[type[Likelihood]] = Multinomial

    @property
    def feature_count_(self) -> np.ndarray:
        return self._get_fitted_likelihood().counts

    @property
    def feature_log_prob_(self) -> np.ndarray:
        return self._get_fitted_likelihood().coefficients


class ComplementNaiveBayes(MultinomialNaiveBayes):
    """Naive Bayes for counts in imbalanced classes.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to every count.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional
        By default, no prior term is added.

    Attributes
    ----------
    feature_count_, feature_log_prob_ : ndarray of shape (n_classes, n_features)
        As in `MultinomialNaiveBayes`, which also has the other attributes.

    Examples
    --------
    >>> model = ComplementNaiveBayes().fit([[1, 0], [1, 0], [0, 2]], ["a", "a", "b"])
    >>> model.predict_proba([[1, 1]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    _likelihood = Complement


class BernoulliNaiveBayes(_CountEstimator[FittedBernoulli]):
    """Naive Bayes for binary features, dense or sparse.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to the counts of both outcomes.
    binarize : float or None, default=0.0
        A value above this threshold is on. With None, values must be 0 or 1.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional

    Attributes
    ----------
    feature_count_, feature_log_prob_ : ndarray of shape (n_classes, n_features)
        The number of samples in which a feature is on, and the log probability of that.

    Examples
    --------
    >>> model = BernoulliNaiveBayes().fit([[1], [0]], ["a", "b"])
    >>> model.predict_proba([[5]]).round(2).tolist()
    [[0.67, 0.33]]
    """

    _likelihood = Bernoulli

    def __init__(
        self, alpha: float = 1.0, binarize: float | None = 0.0, *, priors: Priors = None
    ) -> None:
        super().__init__(alpha, priors=priors)
        self.binarize = binarize

    @property
    def feature_count_(self) -> np.ndarray:
        return self._get_fitted_likelihood().on_count

    @property
    def feature_log_prob_(self) -> np.ndarray:
        return self._get_fitted_likelihood().log_prob


class CategoricalNaiveBayes(_CountEstimator[FittedCategorical]):
    """Naive Bayes for categories of any type. An unseen category is treated as missing.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to the count of every category that occurs in training.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional

    Attributes
    ----------
    categories_ : list of n_features arrays of shape (n_categories,)
        The sorted categories.
    feature_log_prob_ : list of n_features arrays of shape (n_classes, n_categories)

    Examples
    --------
    >>> model = CategoricalNaiveBayes().fit([["red"], ["blue"]], ["a", "b"])
    >>> model.predict_proba([["red"], ["green"]]).round(2).tolist()
    [[0.67, 0.33], [0.5, 0.5]]
    """

    _likelihood = Categorical

    @property
    def categories_(self) -> list[np.ndarray]:
        fitted = self._get_fitted_likelihood()
        views = map(fitted.get_distribution, range(self.n_features_in_))
        return [to_object_array(view.categories) for view in views]

    @property
    def feature_log_prob_(self) -> list[np.ndarray]:
        fitted = self._get_fitted_likelihood()
        return [fitted.log_prob[fitted.sort_entries(i)].T for i in range(self.n_features_in_)]
