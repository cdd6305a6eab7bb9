"""Naive Bayes estimators, their likelihoods, and views of what they have learned."""

from gnb.model.aliases import LabelsLike, MatrixLike
from gnb.model.base import BaseNaiveBayes
from gnb.model.decision_rule import Criterion, DecisionGoal, DecisionRule, find_class_index
from gnb.model.distributions import (
    BinaryDistribution,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    FeatureDistribution,
)
from gnb.model.estimators import (
    BernoulliNaiveBayes,
    CategoricalNaiveBayes,
    ComplementNaiveBayes,
    GaussianNaiveBayes,
    MultinomialNaiveBayes,
)
from gnb.model.explanation import Explanation
from gnb.model.inference import infer_likelihood_names
from gnb.model.likelihoods import DEFAULT_LIKELIHOODS, LIKELIHOODS
from gnb.model.likelihoods.base import Likelihood
from gnb.model.likelihoods.fitted_text import TextDistribution
from gnb.model.mixed import NaiveBayes
from gnb.model.parameter_table import tabulate_distribution
from gnb.model.priors import compute_class_prior, replace_priors
from gnb.model.reasons import MAX_REASONS
from gnb.model.targets import encode_labels

__all__ = [
    "DEFAULT_LIKELIHOODS",
    "LIKELIHOODS",
    "MAX_REASONS",
    "BaseNaiveBayes",
    "BernoulliNaiveBayes",
    "BinaryDistribution",
    "CategoricalNaiveBayes",
    "ComplementNaiveBayes",
    "ContinuousDistribution",
    "CountDistribution",
    "Criterion",
    "DecisionGoal",
    "DecisionRule",
    "DiscreteDistribution",
    "Explanation",
    "FeatureDistribution",
    "GaussianNaiveBayes",
    "LabelsLike",
    "Likelihood",
    "MatrixLike",
    "MultinomialNaiveBayes",
    "NaiveBayes",
    "TextDistribution",
    "compute_class_prior",
    "encode_labels",
    "find_class_index",
    "infer_likelihood_names",
    "replace_priors",
    "tabulate_distribution",
]
