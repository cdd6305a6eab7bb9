"""Single rows as mappings from feature to value, with None for a missing value."""

from collections import Counter
from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from gnb.feature_types import FeatureType
from gnb.model import LIKELIHOODS, BaseNaiveBayes
from gnb.model_selection import subsample_indices
from gnb.tokenization import tokenize_text

type FeatureValue = float | str | None
type Row = Mapping[Hashable, FeatureValue]

_MAX_TYPICAL_ROW_SAMPLES = 2_000
_READABLE_LENGTHS = range(30, 121)
_MIN_COMMON_TOKEN_COUNT = 5


def get_row(X: pd.DataFrame, index: int) -> Row:
    """Return the row of `X` at the integer position `index`."""
    values = X.iloc[[index]].to_numpy(dtype=object)[0]
    return dict(zip(X.columns, np.where(pd.isna(values), None, values), strict=True))


def to_text(value: FeatureValue) -> str:
    """Return the value of a text feature, which is empty if missing."""
    return "" if value is None else str(value)


def build_feature_matrix(model: BaseNaiveBayes, *rows: Row) -> np.ndarray:
    """Return (n_rows, n_features) in the model's column order. Absent features are missing."""
    likelihoods = model.likelihoods_
    values = [[row.get(feature) for feature in likelihoods] for row in rows]
    is_numeric = all(
        LIKELIHOODS[name].feature_type is FeatureType.NUMBER for name in set(likelihoods.values())
    )
    return np.array(values, dtype=np.float64 if is_numeric else object)


def compute_typical_row(X: pd.DataFrame, indices: np.ndarray) -> Row:
    """Return the median numbers, the most frequent categories and the first text of `indices`."""
    sample = X.iloc[subsample_indices(indices, _MAX_TYPICAL_ROW_SAMPLES)]
    row = dict(get_row(sample, 0))
    numbers = sample.select_dtypes("number")
    # The lower median is an observed value, so integers stay integers.
    row |= get_row(numbers.quantile([0.5], interpolation="lower"), 0) if numbers.size else {}
    for feature, column in sample.select_dtypes("category").items():
        row[feature] = next(iter(column.mode()), None)
    return row


def find_readable_text(texts: pd.Series, y_encoded: np.ndarray) -> int:
    """Return the position of a text of one or two sentences in common words.

    Among equally readable texts, one of a rare class is preferred: the prior speaks against it,
    so its words have to decide.
    """
    indices = subsample_indices(np.arange(len(texts)), _MAX_TYPICAL_ROW_SAMPLES)
    sample = texts.iloc[indices].fillna("").tolist()
    tokens = [tokenize_text(text[: 2 * _READABLE_LENGTHS.stop]) for text in sample]
    document_counts = Counter(token for each in tokens for token in set(each))
    class_counts = np.bincount(y_encoded)

    def is_common_word(token: str) -> bool:
        is_abbreviation = token.isascii() and len(token) < 3
        is_common = document_counts[token] >= _MIN_COMMON_TOKEN_COUNT
        return is_common and token.isalpha() and not is_abbreviation

    def rank_text(position: int) -> tuple[bool, bool, int, float]:
        words = tokens[position]
        proportion = len(set(filter(is_common_word, words))) / max(len(words), 1)
        is_readable = len(sample[position]) in _READABLE_LENGTHS and proportion >= 0.6
        class_index = y_encoded.item(indices.item(position))
        return bool(words), is_readable, -class_counts[class_index], proportion

    return int(indices[max(range(len(indices)), key=rank_text)])
