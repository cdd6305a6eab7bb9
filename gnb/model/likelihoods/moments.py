"""Counts, means and sums of squared deviations per class and feature."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from gnb.errors import InputError
from gnb.i18n import Message
from gnb.model.aliases import FeatureNames
from gnb.model.likelihoods.base import StatisticsReader
from gnb.model.parallel import CACHE_ELEMENTS, iter_row_slices, map_in_threads, take_rows
from gnb.model.targets import EncodedTargets, reindex_classes
from gnb.model.validation import validate_finite

MAX_MAGNITUDE = 1e150
_CHUNK_ELEMENTS = 1 << 21
_MAX_CHUNK_ROWS = 1 << 17
# If count * mean_offset**2 exceeds the sum of squared deviations by more than this factor, one
# pass has canceled too many digits, and a second pass uses the mean as its origin.
_MAX_CANCELLATION = 1e3
# The range comes from a sample of about this many values, within these limits on its rows, since
# two more reductions over all of X would slow a large fit.
_RANGE_SAMPLE_ELEMENTS = 1 << 18
_MIN_RANGE_ROWS, _MAX_RANGE_ROWS = 512, 4_096
# With fewer features than this, a reduction over rows is faster on a column-major copy.
_MIN_ROW_MAJOR_FEATURES = 32


@dataclass(frozen=True, eq=False)
class Moments:
    """Arrays of shape (n_classes, n_features). The mean is split, so large offsets stay exact.

    `value_range` has shape (2, n_features): over all classes, an interval within the range of the
    values, or NaN. It is None until `record_range` is called.
    """

    count: np.ndarray
    origin: np.ndarray
    mean_offset: np.ndarray
    sum_squared_deviations: np.ndarray
    value_range: np.ndarray | None = None

    @property
    def mean(self) -> np.ndarray:
        return self.origin + self.mean_offset

    def merge_statistics(self, other: Moments) -> Moments:
        count = self.count + other.count
        origin = np.where(self.count >= other.count, self.origin, other.origin)
        own_offset = (self.origin - origin) + self.mean_offset
        other_offset = (other.origin - origin) + other.mean_offset
        divisor = replace_zero_with_one(count)
        other_proportion = other.count / divisor
        between = (other_offset - own_offset) ** 2 * other_proportion * self.count
        offset = own_offset * (self.count / divisor) + other_offset * other_proportion
        within = self.sum_squared_deviations + other.sum_squared_deviations
        value_range = _merge_ranges(self.value_range, other.value_range)
        return Moments(count, origin, offset, within + between, value_range)

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> Moments:
        count, origin, offset, squares = (
            reindex_classes(array, indices, n_classes)
            for array in (self.count, self.origin, self.mean_offset, self.sum_squared_deviations)
        )
        return Moments(count, origin, offset, squares, self.value_range)

    def record_range(self, X: np.ndarray, sample_weight: np.ndarray | None) -> Moments:
        """Return these moments of `X` with the range of evenly spaced rows of `X`."""
        n_rows = min(max(_RANGE_SAMPLE_ELEMENTS // X.shape[1], _MIN_RANGE_ROWS), _MAX_RANGE_ROWS)
        step = len(X) // (n_rows + 1) + 1
        sample = X[::step] if sample_weight is None else X[::step][sample_weight[::step] > 0]
        if not len(sample):
            return self
        if X.shape[1] < _MIN_ROW_MAJOR_FEATURES:
            sample = np.asfortranarray(sample)
        value_range = np.array([np.fmin.reduce(sample), np.fmax.reduce(sample)], dtype=np.float64)
        squares = self.sum_squared_deviations
        return Moments(self.count, self.origin, self.mean_offset, squares, value_range)

    def serialize_arrays(self) -> dict[str, np.ndarray]:
        """Return the per-class arrays by their keys in a model file, with the mean as the origin.

        In memory, the origin is a training sample. Here the offset is only the rounding error of
        the mean (Knuth's TwoSum), so their exact sum is unchanged.
        """
        mean = self.mean
        rounded_offset = mean - self.origin
        error = (self.origin - (mean - rounded_offset)) + (self.mean_offset - rounded_offset)
        return {
            "count": self.count,
            "anchor": mean * (self.count > 0),
            "shift": error * (self.count > 0),
            "squares": self.sum_squared_deviations,
        }

    @classmethod
    def deserialize_arrays(cls, reader: StatisticsReader, shape: tuple[int, int]) -> Moments:
        """Read what `serialize_arrays` returned, and the optional range."""
        return cls(
            reader.read_array("count", shape),
            reader.read_array("anchor", shape, minimum=-np.inf),
            reader.read_array("shift", shape, minimum=-np.inf),
            reader.read_array("squares", shape),
            reader.read_array("range", (2, shape[1]), -np.inf) if "range" in reader else None,
        )


def _merge_ranges(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    if first is None or second is None:
        return second if first is None else first
    (first_low, first_high), (second_low, second_high) = first, second
    low, high = np.fmin(first_low, second_low), np.fmax(first_high, second_high)
    return np.array([low, high])


def compute_moments(X: np.ndarray, targets: EncodedTargets, names: FeatureNames) -> Moments:
    """Return the weighted moments of `X` (n_samples, n_features), skipping NaN."""
    n_samples, n_features = X.shape
    # Selecting rows of a column-major array touches every cache line, so its chunks must fit the
    # cache. A row-major chunk may grow until each class fills a few blocks.
    row_major_elements = 4 * CACHE_ELEMENTS * targets.n_classes * X.flags.c_contiguous
    chunk_elements = max(_CHUNK_ELEMENTS, row_major_elements)
    chunk_rows = max(min(_MAX_CHUNK_ROWS, chunk_elements // n_features), 64 * targets.n_classes)
    if n_samples <= chunk_rows:
        moments = _compute_chunk_moments(X, targets)
    else:
        chunk_moments = map_in_threads(
            lambda rows: _compute_chunk_moments(X[rows], targets[rows]),
            iter_row_slices(n_samples, 1, chunk_rows),
            X.size,
        )
        with np.errstate(over="ignore", invalid="ignore"):
            moments = reduce(Moments.merge_statistics, chunk_moments)
    is_valid = (np.abs(moments.origin) < MAX_MAGNITUDE) & (moments.sum_squared_deviations < np.inf)
    if not is_valid.all():
        validate_finite(X, names)
        raise InputError(
            Message(
                "value_too_large",
                "Column {feature!r} has values beyond {limit:g}. Rescale it.",
                feature=names[is_valid.all(axis=0).argmin()],
                limit=MAX_MAGNITUDE,
            )
        )
    return moments


@np.errstate(over="ignore", invalid="ignore")
def _compute_chunk_moments(X: np.ndarray, targets: EncodedTargets) -> Moments:
    if X.strides[0] < X.strides[1]:
        X = np.asfortranarray(X)
    rows_by_class = targets.group_by_class()
    origin = np.zeros((targets.n_classes, X.shape[1]))
    for class_index, rows in rows_by_class:
        origin[class_index] = X[rows[0]]
    if np.isnan(origin).any():
        for class_index, rows in rows_by_class:
            head = take_rows(X, rows[:8])
            origin[class_index] = np.fmax.reduce(head, axis=0)
        origin[np.isnan(origin)] = 0.0
    moments = _compute_moments_about(origin, X, rows_by_class, targets.sample_weight)
    canceled = moments.count * moments.mean_offset**2
    if (canceled > _MAX_CANCELLATION * moments.sum_squared_deviations).any():
        return _compute_moments_about(moments.mean, X, rows_by_class, targets.sample_weight)
    return moments


def _compute_moments_about(
    origin: np.ndarray,
    X: np.ndarray,
    rows_by_class: list[tuple[int, np.ndarray]],
    sample_weight: np.ndarray | None,
) -> Moments:
    count, sums, sum_squares = np.zeros((3, *origin.shape))
    ones = np.ones(min(len(X), CACHE_ELEMENTS))
    has_missing = False
    for class_index, class_rows in rows_by_class:
        for block in iter_row_slices(len(class_rows), X.shape[1], min_rows=16):
            rows = class_rows[block]
            weights = ones[: len(rows)] if sample_weight is None else sample_weight[rows]
            deviations = take_rows(X, rows).astype(np.float64, copy=False)
            subtract_row(deviations, origin[class_index], out=deviations)
            if not has_missing:
                block_sums = weights @ deviations
                has_missing = math.isnan(block_sums.dot(block_sums))
            if has_missing:
                count[class_index] += weights @ fill_missing_with_zero(deviations)
                block_sums = weights @ deviations
            else:
                count[class_index] += len(rows) if sample_weight is None else weights.sum()
            sums[class_index] += block_sums
            sum_squares[class_index] += weights @ np.square(deviations, out=deviations)
    offset = sums / replace_zero_with_one(count)
    return Moments(count, origin, offset, np.maximum(sum_squares - sums * offset, 0.0))


def subtract_row(X: np.ndarray, row: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Write `X - row` to `out`. NumPy is slow on short rows, so those are concatenated first."""
    n_repeats, n_reshaped = 512 // len(row), 0
    if n_repeats > 8 and len(X) > 4 * n_repeats and X.flags.c_contiguous:
        n_reshaped = len(X) - len(X) % n_repeats
        long_row = row[None].repeat(n_repeats, axis=0).ravel()
        shape = -1, len(long_row)
        np.subtract(X[:n_reshaped].reshape(shape), long_row, out=out[:n_reshaped].reshape(shape))
    np.subtract(X[n_reshaped:], row, out=out[n_reshaped:])
    return out


def fill_missing_with_zero(X: np.ndarray) -> np.ndarray:
    """Set NaN to 0 in the float64 array `X`, and return 1.0 where a value was present."""
    is_present = np.isnan(X)
    np.logical_not(is_present, out=is_present)
    # Multiplying the bits avoids a branch per value, which randomly placed NaN would mispredict.
    bits = X.view(np.int64)
    np.multiply(bits, is_present, out=bits)
    return is_present.astype(np.float64)


def replace_zero_with_one(divisor: np.ndarray) -> np.ndarray:
    """Return a divisor for numerators that are 0 wherever `divisor` is."""
    return divisor + (divisor == 0)
