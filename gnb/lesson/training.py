"""The model of a calculation by hand."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gnb.data import Dataset
from gnb.feature_types import FeatureType
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import Row, to_text
from gnb.inspection.worked_example import WorkedExample
from gnb.lesson.cells import match_spelling
from gnb.lesson.listed_words import assign_placeholders, replace_words
from gnb.model import DEFAULT_LIKELIHOODS, NaiveBayes

_MAX_PLOTTED_ROWS = 2_000


class Conventions(NamedTuple):
    """Where textbooks differ: a variance's divisor n - `ddof`, and what `alpha` is added to."""

    ddof: int = 0
    alpha: float = 1.0
    smooths_prior: bool = False


@dataclass(frozen=True, eq=False)
class LessonModel:
    """A `model` of all rows of `dataset`. `placeholders` are those of `listed_words` by feature."""

    dataset: Dataset
    model: NaiveBayes
    prior_alpha: float
    placeholders: dict[str, dict[str, str]]

    def build_worked_example(self, question: Row) -> WorkedExample:
        """Return the calculation for the row `question`."""
        row, X = dict(question), self.dataset.features
        for name, feature_type in self.dataset.feature_types.items():
            if feature_type is FeatureType.CATEGORY and isinstance(value := row.get(name), str):
                row[name] = match_spelling(value, X[name].cat.categories.tolist())
        labels: dict[str, str] = {}
        for name, placeholders in self.placeholders.items():
            row[name] = replace_words(to_text(row.get(name)), placeholders)
            labels |= {placeholder: word for word, placeholder in placeholders.items()}
        sample = slice(None, None, 1 + len(X) // _MAX_PLOTTED_ROWS)
        return WorkedExample(
            LocalExplanation(self.model, row),
            X.iloc[sample],
            self.dataset.labels.codes[sample],
            self.prior_alpha,
            labels,
        )


def train_lesson_model(dataset: Dataset, conventions: Conventions) -> LessonModel:
    """Fit the library's model on every row of `dataset`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"color": pd.Categorical(["red", "red", "blue"])})
    >>> dataset = Dataset("", X, pd.Categorical(["a", "a", "b"]))
    >>> train_lesson_model(dataset, Conventions(smooths_prior=True)).model.class_prior_.tolist()
    [0.6, 0.4]
    """
    X, types, placeholders = dataset.features.copy(deep=False), dataset.feature_types, {}
    for name, feature_type in types.items():
        if feature_type is FeatureType.TEXT and (words := assign_placeholders(X[name])):
            placeholders[name] = words
            X[name] = X[name].map(partial(replace_words, placeholders=words), na_action="ignore")
    prior_alpha = conventions.alpha * conventions.smooths_prior
    counts = np.bincount(dataset.labels.codes) + prior_alpha
    model = NaiveBayes(
        {name: DEFAULT_LIKELIHOODS[feature_type] for name, feature_type in types.items()},
        conventions.alpha,
        priors=counts / counts.sum() if prior_alpha else None,
        ddof=conventions.ddof,
    )
    return LessonModel(dataset, model.fit(X, dataset.labels), prior_alpha, placeholders)
