"""Detect dependent rows, which a random split would put on both sides: entities, time, copies."""

import string
import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
lazy from scipy import sparse, special

from gnb.data import column_names
from gnb.data.columns import Column, ColumnValues
from gnb.data.dataset import Dataset, SplitRule
from gnb.data.roles import DATES, InferredRole, Role
from gnb.errors import DataError
from gnb.formatting import quote_text
from gnb.i18n import Message, PluralMessage

_SAMPLE_SIZE = 50_000
_MAX_TESTED_FEATURES = 50
_SCREENED_FEATURES = 8
_MIN_ENTITIES = 5
_MIN_UNNAMED_ENTITIES = 8
_MIN_INTRACLASS_CORRELATION = 0.3
_MIN_TIME_ROWS = 30
_MIN_DISTINCT_TIMES = 10
_MIN_AUTOCORRELATION = 0.5
# Correlated features coincide up to this many times more often than `_estimate_chance_pairs` says.
_CHANCE_MARGIN = 5
# Rows whose only text is equal and has this many characters are copies, whatever else differs.
_MIN_IDENTIFYING_TEXT_LENGTH = 40


def apply_groups(
    data: Dataset, column: Column, rows: np.ndarray, copies: np.ndarray | None
) -> Dataset:
    """Return `data`, which has these `rows` of `column`, grouped by that column."""
    categories = column.convert_categories()[0][rows]
    groups = np.array([*categories.categories, ""], dtype=object)[categories.codes]
    missing = np.flatnonzero(categories.codes < 0)
    groups[missing] = [f"(row {row + 1})" for row in rows[missing]]
    _validate_group_count(column, len(missing) + int(np.count_nonzero(categories.value_counts())))
    message = PluralMessage(
        "missing_groups",
        "{column} is missing in {count:,} row, which is a group of its own.",
        "{column} is missing in {count:,} rows. Each is a group of its own.",
        len(missing),
        column=quote_text(column.name),
    )
    return replace(
        data,
        groups=groups if copies is None else _merge_groups(groups, copies),
        split_rule=SplitRule.GROUPS,
        split_column=column.name,
        messages=(*data.messages, message) if len(missing) else data.messages,
    )


def apply_time(
    data: Dataset, column: Column, rows: np.ndarray, copies: np.ndarray | None
) -> Dataset:
    """Return `data`, which has these `rows` of `column`, ordered in time by that column."""
    if (ranks := _rank_times(column)) is None:
        raise DataError(
            Message(
                "invalid_time_column",
                "The column {column} holds neither dates nor numbers. Choose another time column.",
                column=quote_text(column.name),
            )
        )
    times = pd.Series(ranks[rows])
    groups = pd.Categorical(times if copies is None else times.groupby(copies).transform("min"))
    _validate_group_count(column, len(groups.categories))
    return replace(
        data, groups=groups.as_ordered(), split_rule=SplitRule.TIME, split_column=column.name
    )


def apply_copies(data: Dataset, copies: np.ndarray | None) -> Dataset:
    """Return `data` with the result of `find_copies` as its groups."""
    return replace(data, groups=copies, split_rule=SplitRule.COPIES)


def _validate_group_count(column: Column, group_count: int) -> None:
    if group_count < 2:
        raise DataError(
            Message(
                "single_group",
                "The column {column} has only one value, and a split needs two or more.",
                column=quote_text(column.name),
            )
        )


def is_entity_column(
    column: Column, role: InferredRole, features: Mapping[str, ColumnValues], y: np.ndarray
) -> bool:
    """Return whether `column` identifies patients or other entities that have several rows each.

    `y` has the class index of each row, with -1 for missing.
    """
    is_ignored = role.role is Role.IGNORE
    reason = role.reason.code if role.reason else None
    if is_ignored and reason not in ("identifier", "high_cardinality", "saved_index", "metadata"):
        return False
    is_entity_name = column_names.is_entity_name(column.name)
    is_named = is_entity_name or column_names.is_identifier_name(column.name)
    if role.role is Role.TEXT or (column.numbers is not None and not column.is_integer):
        return False
    cells = column.numbers.values if column.numbers else pd.array(column.strings, dtype="str")
    entities = pd.factorize(cells[:_SAMPLE_SIZE])[0]
    rows = np.flatnonzero((entities >= 0) & (y[:_SAMPLE_SIZE] >= 0))
    entities, y = entities[rows], y[rows]
    sizes = np.bincount(entities)
    entity_count = np.count_nonzero(sizes)
    if entity_count < _MIN_ENTITIES or sizes[sizes > 1].sum() < 0.3 * min(len(cells), _SAMPLE_SIZE):
        return False
    # Shuffled within each entity, so that a trend along the file does not count as similarity.
    order = np.argsort(entities + np.random.default_rng(0).random(len(rows)))
    is_same = entities[order][1:] == entities[order][:-1]
    kappa = _compute_kappa(y[order], is_same)
    if is_named and is_ignored:
        return bool(len(rows) >= 2 * entity_count or kappa > 0.5)
    if is_entity_name:
        # A "subject" may be a school subject: a feature with a few values that are words.
        is_numbered = any(map(str.isdigit, "".join(column.sample)))
        return bool(kappa > 0.9 or (is_numbered and entity_count >= _MIN_UNNAMED_ENTITIES))
    class_count = len(np.unique(y))
    if kappa < 0.9 or entity_count < max(_MIN_UNNAMED_ENTITIES, 3 * class_count):
        return False
    if role.role is Role.NUMBER and column.numbers is not None:
        # Along a measurement the class changes at a few thresholds; along ids it changes anywhere.
        by_value = y[np.argsort(column.numbers.values[rows], kind="stable")]
        if np.count_nonzero(np.diff(by_value)) < entity_count / 4 + class_count:
            return False
    # A postal code may determine the class too, but its rows are not alike in the other features.
    others = {name: values for name, values in features.items() if name != column.name}
    similarities = _compute_similarities(others, rows[order], y[order], is_same)
    return is_named or (
        len(similarities) > 0 and np.median(similarities) > _MIN_INTRACLASS_CORRELATION
    )


def _rank_times(column: Column) -> np.ndarray | None:
    """Return each row's rank in time, or None if the cells are neither dates nor numbers.

    A row without a time gets that of the row before it.
    """
    if column.numbers is not None:
        times = column.numbers.values
    elif column.has_dates:
        codes, texts = column.encoded.codes, column.encoded.dictionary.to_pandas()
        times = np.where(codes < 0, np.nan, _parse_times(texts)[codes])
    else:
        return None
    return pd.factorize(pd.Series(times).ffill().bfill(), sort=True)[0]


def is_drifting(
    column: Column, role: InferredRole, features: Mapping[str, ColumnValues], y: np.ndarray
) -> bool:
    """Return whether `column` has the time of each row, and neighbors in time are alike."""
    is_time = role.reason is DATES.reason or column.has_dates
    if not is_time and column.numbers is not None and column_names.is_time_name(column.name):
        steps = np.diff(column.numbers.values)
        is_time = not ((steps < 0).any() and (steps > 0).any())
    rows = np.flatnonzero(y >= 0)
    if not is_time or column_names.is_birth_date_name(column.name) or len(rows) < _MIN_TIME_ROWS:
        return False
    if (ranks := _rank_times(column)) is None or ranks.max() < _MIN_DISTINCT_TIMES:
        return False
    order = rows[np.argsort(ranks[rows], kind="stable")]
    # Where the classes were recorded one after another, a split by time would test unseen classes.
    early, late = np.split(y[order], [len(rows) * 2 // 3])
    if len(np.unique(early)) < 2 or np.isin(late, early).mean() < 0.9:
        return False
    order = order[:_SAMPLE_SIZE]
    is_pair = np.ones(len(order) - 1, bool)
    noise_level = 4 / np.sqrt(len(order))
    # A category such as the season or the site follows the time by design.
    numeric = {name: values for name, values in features.items() if isinstance(values, np.ndarray)}
    features = {name: x for name, x in (numeric or features).items() if name != column.name}
    similarities = _compute_similarities(features, order, y[order], is_pair)
    drifting_count = np.count_nonzero(similarities > max(_MIN_AUTOCORRELATION, noise_level))
    has_class_runs = _compute_kappa(y[order], is_pair) > max(0.3, noise_level)
    if not has_class_runs:
        return bool(drifting_count >= max(2, len(similarities) / 2))
    return bool(drifting_count > len(similarities) / 5 or (similarities > 0.85).any())


def find_copies(features: Mapping[str, ColumnValues]) -> np.ndarray | None:
    """Return a group index per row that its copies share, or None if equal rows are chance."""
    texts = [index for index, values in enumerate(features.values()) if _is_text(values)]
    hashes = []
    for seed, values in enumerate(features.values()):
        hashes.append(_hash_values(values, seed))
        # If the first features distinguish all rows, only an equal text can make copies.
        is_screening = len(hashes) == _SCREENED_FEATURES and not texts
        if is_screening and not _count_equal_pairs(sum(hashes[1:], hashes[0])):
            return None
    row_hashes = sum(hashes[1:], hashes[0])
    if len(texts) == 1:
        lengths = pd.Series(list(features.values())[texts[0]]).str.len()
        by_text = np.where(lengths >= _MIN_IDENTIFYING_TEXT_LENGTH, hashes[texts[0]], row_hashes)
        # A text that most rows share with many others is a template, not a copy.
        if len(pd.unique(by_text)) >= len(by_text) / 10:
            row_hashes = by_text
    sizes = np.unique(row_hashes, return_counts=True)[1]
    if not 1 < sizes.max() <= len(row_hashes) / 4:
        return None
    # Chance gives a spread of multiplicities, whereas a file pasted twice has one.
    multiplicities = np.bincount(sizes)
    is_replicated = len(sizes) >= 20 and multiplicities[2:].max() > len(sizes) / 2
    if not is_replicated and not (texts and len(sizes) >= 20):
        expected = _CHANCE_MARGIN * _estimate_chance_pairs(hashes, row_hashes)
        if special.pdtrc(_count_equal_pairs(row_hashes) - 1, expected) > 0.001:
            return None
    return pd.factorize(row_hashes)[0]


def _merge_groups(groups: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Join the `groups` that share a set of `copies`, unless one group would dominate."""
    codes, labels = pd.factorize(groups)
    size = len(labels) + copies.max() + 1
    links = sparse.coo_array((np.ones(len(codes)), (codes, len(labels) + copies)), (size, size))
    components = sparse.csgraph.connected_components(links, directed=False)[1][codes]
    if np.bincount(components).max() > len(groups) / 2:
        return groups
    return pd.Series(groups, dtype=object).groupby(components).transform("first").to_numpy()


def _parse_times(texts: pd.Series) -> np.ndarray:
    """Return a sort key for each of the distinct `texts`, which are in order of appearance."""
    candidates = []
    for is_day_first in (False, True):
        with warnings.catch_warnings(action="ignore"):  # pandas warns when it infers no format.
            times = pd.to_datetime(texts, errors="coerce", utc=True, dayfirst=is_day_first)
        candidates.append(times.rank().to_numpy())
        if times.is_monotonic_increasing:
            break
    # 01/02/2024 is read in the way that parses the most cells, and then keeps the most in order.
    best = min(candidates, key=lambda x: (np.isnan(x).sum(), np.nansum(np.abs(np.diff(x)))))
    # Month names that pandas does not know leave the file's order as the only evidence.
    return best if np.isnan(best).mean() < 0.1 else np.arange(len(texts), dtype=float)


def _compute_kappa(codes: np.ndarray, is_pair: np.ndarray) -> float:
    """Return Cohen's kappa between each row and the next, over the pairs that `is_pair` selects."""
    chance = np.square(np.unique(codes, return_counts=True)[1] / len(codes)).sum()
    agreement = np.mean((codes[1:] == codes[:-1])[is_pair])
    return float((agreement - chance) / (1 - chance)) if chance < 1 else 0.0


def _compute_similarities(
    features: Mapping[str, ColumnValues], rows: np.ndarray, y: np.ndarray, is_pair: np.ndarray
) -> np.ndarray:
    """Return, per feature, the correlation of consecutive `rows` beyond what the class explains."""
    similarities = []
    for values in list(features.values())[:_MAX_TESTED_FEATURES]:
        if isinstance(values, pd.Categorical):
            # The indicator of the most frequent category stands for the feature.
            codes = values.codes[rows]
            numbers = codes == np.bincount(codes + 1).argmax() - 1
        elif isinstance(values, np.ndarray):
            numbers = values[rows]
        else:
            continue
        # Ranks keep one outlier from deciding.
        ranks = pd.Series(numbers).rank()
        if ranks.is_monotonic_increasing or ranks.is_monotonic_decreasing:
            continue  # A year or a counter restates the order.
        residuals = (ranks - ranks.groupby(y).transform("mean")).fillna(0).to_numpy()
        products = (residuals[1:] * residuals[:-1])[is_pair]
        similarities.append(products.mean() / (residuals.var() or 1))
    return np.array(similarities)


def _is_text(values: ColumnValues) -> bool:
    return isinstance(values.dtype, pd.StringDtype)


def _hash_values(values: ColumnValues, seed: int) -> np.ndarray:
    if isinstance(values, np.ndarray):
        keys = (values + 0.0).view(np.uint64)
    elif _is_text(values):
        # Case and outer punctuation do not reach the model, so they do not make a text different.
        texts = pd.Series(values).str.lower().str.strip(string.punctuation + string.whitespace)
        keys = pd.factorize(texts)[0].astype(np.uint64)
    else:
        keys = pd.factorize(values)[0].astype(np.uint64)
    # The seed makes the sum over features depend on which feature has which value.
    return pd.util.hash_array(keys + np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64))


def _count_equal_pairs(hashes: np.ndarray) -> int:
    sizes = np.unique(hashes, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def _estimate_chance_pairs(hashes: list[np.ndarray], row_hashes: np.ndarray) -> float:
    """Estimate how many pairs of rows are equal by chance, from the pairs that are nearly equal.

    If two rows agree on a block of features with probability p, the pairs that differ only in
    that block imply p / (1 - p) times as many that do not differ at all.
    """
    all_pairs = len(row_hashes) * (len(row_hashes) - 1) / 2
    equal_pairs = _count_equal_pairs(row_hashes)
    estimates = []
    # Large blocks cover one-hot features, of which no single one can differ.
    for block_count in {min(len(hashes), 3), min(len(hashes), 12)}:
        independent_estimate = all_pairs
        for block in np.array_split(np.arange(len(hashes)), block_count):
            block_hashes = sum((hashes[index] for index in block[1:]), hashes[block[0]])
            probability = _count_equal_pairs(block_hashes) / all_pairs
            independent_estimate *= probability
            if probability < 1:
                near_pairs = _count_equal_pairs(row_hashes - block_hashes) - equal_pairs
                estimates.append(near_pairs * probability / (1 - probability))
        estimates.append(independent_estimate)
    return max(estimates)
