"""The strongest terms for each sample's predicted class, in words."""

from collections.abc import Hashable
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gnb.errors import InputError
from gnb.formatting import format_value, truncate_text
from gnb.i18n import _
from gnb.model.aliases import FeatureNames, Matrix
from gnb.model.likelihoods.fitted_text import FittedText
from gnb.model.likelihoods.token_counts import DocumentTermMatrix
from gnb.model.predictor import Predictor
from gnb.model.statistics import EncodedFeatures

MAX_REASONS = 20
# Smaller log odds would be written as 0.
_MIN_LOG_ODDS = 0.005
# Without smoothing, log odds above this come from the stand-in for log(0).
_MAX_FINITE_LOG_ODDS = 5e3
_SIGNIFICANT_DIGITS = 7
_MAX_VALUE_LENGTH = 60
# Values of `_Reasons.sources` that are not feature indices.
_NONE, _PRIOR, _RULE = -1, -2, -3


class _Reasons(NamedTuple):
    """Arrays of (n_samples, n_reasons). `tokens` indexes a text's vocabulary, or is -1."""

    log_odds: np.ndarray
    sources: np.ndarray
    tokens: np.ndarray


def build_reason_table(
    predictor: Predictor,
    offsets: np.ndarray,
    features: FeatureNames,
    X: Matrix,
    X_encoded: EncodedFeatures,
    n_reasons: int,
) -> pd.DataFrame:
    """Return the table of `BaseNaiveBayes.get_top_reasons`. `offsets` are the decision rule's."""
    if not (isinstance(n_reasons, Integral) and 0 <= n_reasons <= MAX_REASONS):
        raise InputError(
            f"n_reasons must be an integer from 0 to {MAX_REASONS}, got {n_reasons!r}."
        )
    index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(X_encoded.n_samples)
    if not n_reasons:
        return pd.DataFrame(index=index)
    chunks = [
        _rank_terms(predictor, offsets, chunk, n_reasons)
        for _rows, chunk in predictor.iter_chunks(X_encoded, max(predictor.n_features // 4, 1))
    ]
    reasons = _Reasons(*map(np.concatenate, zip(*chunks, strict=True)))
    texts = _format_reasons(predictor, features, X, reasons)
    columns = {
        _("reason {number}", number=rank + 1): pd.array(
            texts[rank * len(index) :][: len(index)], "str"
        )
        for rank in range(n_reasons)
    }
    return pd.DataFrame(columns, index)


def _rank_terms(
    predictor: Predictor, offsets: np.ndarray, chunk: EncodedFeatures, n_reasons: int
) -> _Reasons:
    """Find the largest terms of the log odds of the predicted class against the runner-up."""
    rows = np.arange(chunk.n_samples)
    scores = predictor.compute_relative_scores(chunk).T + offsets
    predicted = scores.argmax(axis=1)
    scores[rows, predicted] = -np.inf
    reference = np.where(np.isfinite(scores.max(axis=1)), scores.argmax(axis=1), predicted)
    blocks, sources, token_blocks = [], [], []
    for fitted, X in predictor.pair_features(chunk):
        terms = fitted.compute_feature_log_likelihood(X)
        with np.errstate(invalid="ignore"):
            block = (terms[rows, :, predicted] - terms[rows, :, reference]) * fitted.weights
        indices, tokens = (
            list(fitted.likelihood.feature_indices),
            np.full(block.shape, -1, np.int32),
        )
        if isinstance(fitted, FittedText) and isinstance(X, DocumentTermMatrix):
            block, tokens = _split_text(fitted, X, block[:, 0], predicted, reference, n_reasons)
            indices *= block.shape[1]
        likelihood = fitted.likelihood
        if likelihood.smoothing_parameter == "alpha" and not likelihood.hyperparameters.alpha:
            block[block > _MAX_FINITE_LOG_ODDS] = np.inf
        blocks.append(block)
        token_blocks.append(tokens)
        sources += indices
    candidates, token_indices = np.hstack(blocks), np.hstack(token_blocks)
    candidates[np.isnan(candidates)] = 0
    columns, log_odds = np.empty((len(rows), n_reasons), np.intp), np.empty((len(rows), n_reasons))
    for rank in range(n_reasons):
        columns[:, rank] = best = candidates.argmax(axis=1)
        log_odds[:, rank] = candidates[rows, best]
        candidates[rows, best] = -np.inf
    result = _Reasons(
        log_odds, np.array(sources, np.int32)[columns], token_indices[rows[:, None], columns]
    )
    # Where no value speaks for the class, the prior or the rule decided.
    unexplained = log_odds[:, 0] < _MIN_LOG_ODDS
    prior, rule = (
        each[predicted[unexplained]] - each[reference[unexplained]]
        for each in (predictor.log_prior, offsets)
    )
    log_odds[unexplained, 0] = np.maximum(prior, rule)
    result.sources[unexplained, 0] = np.where(rule > prior, _RULE, _PRIOR)
    result.sources[log_odds < _MIN_LOG_ODDS] = _NONE
    return result


def _split_text(
    fitted: FittedText,
    X: DocumentTermMatrix,
    total: np.ndarray,
    predicted: np.ndarray,
    reference: np.ndarray,
    n_reasons: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return log odds and indices of each text's best tokens, then those of its absent tokens."""
    amounts, n_samples = X.term_frequency, len(total)
    lengths = np.diff(amounts.indptr)
    rows = np.repeat(np.arange(n_samples), lengths)
    inverse, distinct = pd.factorize(amounts.indices)
    coefficients = fitted.coefficients.take_tokens(distinct)
    terms = coefficients[inverse, predicted[rows]] - coefficients[inverse, reference[rows]]
    terms *= amounts.data * fitted.weights[0]
    log_odds = np.zeros((n_samples, n_reasons + 1))
    tokens = np.full(log_odds.shape, -1, np.int32)
    if fitted.scores_absent_tokens:
        log_odds[:, -1] = total - np.bincount(rows, terms, n_samples)
    filled = np.flatnonzero(lengths)
    starts = amounts.indptr[filled]
    for rank in range(n_reasons if len(filled) else 0):
        log_odds[filled, rank] = np.maximum.reduceat(terms, starts)
        maxima = np.flatnonzero(terms == log_odds[rows, rank])
        best = maxima[maxima.searchsorted(starts)]
        tokens[filled, rank], terms[best] = amounts.indices[best], -np.inf
    return log_odds, tokens


def _format_reasons(
    predictor: Predictor, features: FeatureNames, X: Matrix, reasons: _Reasons
) -> pa.Array:
    """Return all first reasons, then all second ones, and so on."""
    log_odds, sources, tokens = (array.T.ravel() for array in reasons)
    # A small dtype makes the stable sort a radix sort.
    order = sources.astype(np.min_scalar_type(-len(features) - 3)).argsort(kind="stable")
    texts = {
        each.likelihood.feature_indices[0]: each
        for each in predictor.fitted_likelihoods
        if isinstance(each, FittedText)
    }
    parts = []
    for indices in np.split(order, np.flatnonzero(np.diff(sources[order])) + 1):
        source = int(sources[indices[0]])
        if source < 0:
            label = {_NONE: "", _PRIOR: _("the prior"), _RULE: _("the decision rule")}[source]
            subjects = pa.repeat(pa.scalar(label, pa.large_string()), len(indices))
        elif source in texts:
            subjects = _format_tokens(features[source], texts[source], tokens[indices])
        else:
            values = _format_values(_take_values(X, indices % X.shape[0], source))
            name = pa.scalar(f"{_format_feature(features[source])} = ", pa.large_string())
            subjects = _concatenate_strings(name, values)
        if source != _NONE:
            subjects = _concatenate_strings(subjects, _format_log_odds(log_odds[indices]))
        parts.append(subjects)
    inverse = np.empty_like(order)
    inverse[order] = np.arange(len(order))
    return pa.concat_arrays(parts).take(inverse)


def _concatenate_strings(first: pa.Array | pa.Scalar, second: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(first, second, pa.scalar("", pa.large_string()))


def _take_strings(strings: list[str], indices: np.ndarray) -> pa.Array:
    return pa.array(strings, pa.large_string()).take(indices)


def _format_feature(feature: Hashable) -> str:
    return _("feature {index}", index=feature) if isinstance(feature, int) else str(feature)


def _take_values(X: Matrix, rows: np.ndarray, feature_index: int) -> pd.Series:
    if isinstance(X, pd.DataFrame):
        return X.iloc[:, feature_index].take(rows)
    return pd.Series(X[rows, np.full(len(rows), feature_index)])


def _format_values(values: pd.Series) -> pa.Array:
    values = values.infer_objects() if values.dtype == object else values
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if values.dtype.kind == "f":
        numbers = distinct.to_numpy(np.float64, na_value=np.nan)
        magnitude = np.floor(np.log10(np.abs(numbers).clip(1e-15, 1e15)))
        scale = 10.0 ** np.maximum(_SIGNIFICANT_DIGITS - 1 - magnitude, 0)
        rounded = np.where(magnitude > -15, np.round(numbers * scale) / scale, numbers)
        return pa.array(rounded).cast(pa.large_string()).take(codes)
    return _take_strings(
        [truncate_text(format_value(x), _MAX_VALUE_LENGTH) for x in distinct], codes
    )


def _format_tokens(feature: Hashable, fitted: FittedText, tokens: np.ndarray) -> pa.Array:
    codes, distinct = pd.factorize(tokens)
    name, entries = _format_feature(feature), fitted.vocabulary.entries
    labels = [
        _("{feature}: the words it lacks", feature=name)
        if index < 0
        else f"{name}: “{entries[index]}”"
        for index in distinct.tolist()
    ]
    return _take_strings(labels, codes)


def _format_log_odds(log_odds: np.ndarray) -> pa.Array:
    clipped = log_odds.clip(max=1e300)
    rounded = np.where(log_odds < 0.095, clipped.round(2), clipped.round(1))
    codes, distinct = pd.factorize(np.where(np.isinf(log_odds), np.inf, rounded))

    def format_number(value: float) -> str:
        if value == np.inf:
            return "∞"
        return (
            f"{value:.2f}" if value < 0.095 else f"{value:.1f}" if value < 1e6 else f"{value:.1e}"
        )

    return _take_strings([f" (+{format_number(value)})" for value in distinct.tolist()], codes)
