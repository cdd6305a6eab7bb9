"""Naive Bayes in NumPy, with an exact explanation of every answer."""

# Lazy, so that the server starts before pandas is loaded, and only `gnb.plot` loads Plotly.
lazy import gnb.plot as plot
lazy from gnb.data import read_table
lazy from gnb.model import (
    BernoulliNaiveBayes,
    CategoricalNaiveBayes,
    ComplementNaiveBayes,
    GaussianNaiveBayes,
    MultinomialNaiveBayes,
    NaiveBayes,
)
lazy from gnb.model_selection import (
    ThresholdedNaiveBayes,
    TunedNaiveBayes,
    out_of_fold_proba,
    split_rows,
    tune,
)
lazy from gnb.persistence import get_metadata, load, save

__version__ = "0.2.0"

__all__ = [
    "BernoulliNaiveBayes",
    "CategoricalNaiveBayes",
    "ComplementNaiveBayes",
    "GaussianNaiveBayes",
    "MultinomialNaiveBayes",
    "NaiveBayes",
    "ThresholdedNaiveBayes",
    "TunedNaiveBayes",
    "get_metadata",
    "load",
    "out_of_fold_proba",
    "plot",
    "read_table",
    "save",
    "split_rows",
    "tune",
]
