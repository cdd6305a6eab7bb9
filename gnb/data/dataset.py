"""A labeled table that is ready for training."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from gnb.data.columns import ColumnValues
from gnb.data.conventions import ReadingConventions
from gnb.data.roles import is_binary
from gnb.errors import DataError
from gnb.feature_types import FeatureType
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message


class SplitRule(StrEnum):
    """What a train/test split of a `Dataset` follows.

    Examples
    --------
    >>> SplitRule("time") is SplitRule.TIME
    True
    """

    RANDOM = "random"
    GROUPS = "groups"
    COPIES = "copies"
    TIME = "time"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and labels, row for row.

    Attributes
    ----------
    features : DataFrame of shape (n_samples, n_features)
        Numbers are float64, categories a `category` dtype of strings, and free text `str`.
        The index has the row numbers that users see.
    labels : Categorical of shape (n_samples,)
        Sorted categories, all used, and no missing value.
    groups : ndarray or Categorical of shape (n_samples,), or None
        Pass it to `gnb.split_rows`. Rows with one label stay on one side of a split. An ordered
        Categorical has ranks in time, and the test rows are then the latest.
    split_rule : SplitRule
        Why `groups` is set. Groups that are given without a rule imply GROUPS, or TIME if ordered.
    split_column : str or None
        The column that `groups` came from.
    messages : tuple of Message
        What the choice of target, roles and split implies. `notes` has them as strings.
    builtin_names : frozenset of str
        The names that catalogs may translate for display. It is empty for a user's data.
    conventions : ReadingConventions or None
        For a file, how it was read and what was renamed.

    Examples
    --------
    >>> data = Dataset("pets", pd.DataFrame({"mass": [4.0, 30.0]}), pd.Categorical(["cat", "dog"]))
    >>> len(data), data.class_names, data.split_rule.value
    (2, ['cat', 'dog'], 'random')
    """

    name: str
    features: pd.DataFrame
    labels: pd.Categorical
    target: str = "class"
    groups: np.ndarray | pd.Categorical | None = None
    description: str = ""
    credit: str = ""
    row_noun: str = "row"
    image_shape: tuple[int, int] | None = None
    messages: tuple[Message, ...] = ()
    split_rule: SplitRule = SplitRule.RANDOM
    split_column: str | None = None
    builtin_names: frozenset[str] = frozenset()
    conventions: ReadingConventions | None = None

    def __post_init__(self) -> None:
        if self.groups is None:
            object.__setattr__(self, "split_rule", SplitRule.RANDOM)
            object.__setattr__(self, "split_column", None)
        elif self.split_rule is SplitRule.RANDOM:
            is_ordered = getattr(self.groups, "ordered", False)
            object.__setattr__(
                self, "split_rule", SplitRule.TIME if is_ordered else SplitRule.GROUPS
            )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.messages))

    @cached_property
    def class_names(self) -> list[str]:
        return [str(label) for label in self.labels.categories]

    @cached_property
    def strata(self) -> pd.Categorical | np.ndarray:
        """The labels to split by. Renaming classes reorders them, but must not change the split."""
        if self.conventions is None or not self.conventions.class_names:
            return self.labels
        new_names = [self.conventions.class_names.get(x, x) for x in self.conventions.classes]
        return pd.Index(new_names).get_indexer(self.class_names)[self.labels.codes]

    @cached_property
    def feature_types(self) -> dict[str, FeatureType]:
        return {name: _get_feature_type(dtype) for name, dtype in self.features.dtypes.items()}

    @property
    def likelihoods(self) -> dict[str, str]:
        """The likelihoods that `NaiveBayes` would not infer: text, and two-valued numbers."""
        return {
            name: "text" if feature_type is FeatureType.TEXT else "gaussian"
            for name, feature_type in self.feature_types.items()
            if feature_type is FeatureType.TEXT
            or (
                feature_type is FeatureType.NUMBER
                and is_binary(self.features[name].to_numpy(float))
            )
        }


def rename_dataset(
    data: Dataset, column_names: Mapping[str, str], class_names: Mapping[str, str]
) -> Dataset:
    """Return `data`, which was read from a file, under new names that its conventions record."""
    assert data.conventions is not None
    columns = _validate_names(column_names, data.conventions.columns)
    classes = _validate_names(class_names, data.class_names)
    if not (columns or classes):
        return data
    labels = data.labels
    if classes:
        names = [classes.get(name, name) for name in data.class_names]
        labels = labels.rename_categories(names).reorder_categories(sorted(names))
    return replace(
        data,
        features=data.features.rename(columns=columns),
        labels=labels,
        target=columns.get(data.target, data.target),
        conventions=replace(data.conventions, column_names=columns, class_names=classes),
    )


def _validate_names(new_names: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    """Return the entries of `new_names` that change a name. An empty one changes nothing."""
    stripped = {str(old): str(new).strip() for old, new in new_names.items()}
    if unknown := [name for name in stripped if name not in names]:
        raise DataError(
            Message(
                "unknown_name",
                "{name} cannot be renamed, since it is not one of {names}.",
                name=quote_text(unknown[0]),
                names=QuotedList(list(names), 10),
            )
        )
    changed = {old: new for old, new in stripped.items() if new not in ("", old)}
    name, count = Counter(changed.get(name, name) for name in names).most_common(1)[0]
    if count > 1:
        raise DataError(
            Message(
                "duplicate_name",
                "The name {name} is used twice. Choose another.",
                name=quote_text(name),
            )
        )
    return changed


def build_feature_frame(values: Mapping[str, ColumnValues], index: pd.Index) -> pd.DataFrame:
    """Return a frame whose numbers are one block, so that `to_numpy` need not copy them."""
    numeric = {name: x for name, x in values.items() if isinstance(x, np.ndarray)}
    block = np.array(list(numeric.values())).reshape(len(numeric), len(index))
    frame = pd.DataFrame(block.T, index, pd.Index(numeric, dtype="str"), copy=False)
    if len(numeric) == len(values):
        return frame
    others = pd.DataFrame({name: x for name, x in values.items() if name not in numeric}, index)
    return pd.concat([frame, others], axis=1)[list(values)]


def _get_feature_type(dtype: object) -> FeatureType:
    if isinstance(dtype, pd.CategoricalDtype):
        return FeatureType.CATEGORY
    return FeatureType.NUMBER if pd.api.types.is_numeric_dtype(dtype) else FeatureType.TEXT
