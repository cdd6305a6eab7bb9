"""A file as it was read, with suggestions that the user can overrule."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from gnb.data import splitting
from gnb.data.columns import Column, ColumnValues, merge_column_messages
from gnb.data.conventions import ReadingConventions
from gnb.data.dataset import Dataset, build_feature_frame, rename_dataset
from gnb.data.roles import InferredRole, Role
from gnb.data.target import convert_labels, detect_target_leakage
from gnb.errors import DataError
from gnb.feature_types import FeatureType
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message, PluralMessage

# The codes of `describe_labels`.
_LABEL_CODES = ("target_leakage", "unlabeled_rows", "singleton_classes")


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `read_table`.

    Attributes
    ----------
    frame : DataFrame
        Every column of the file, typed.
    target : str or None
        The suggested class column. `is_target_guessed` is False if a name or the format gave it.
    features : list of str
        The suggested features.
    roles : dict of str to Role
        The suggested role of every column. `ignore_reasons` has a phrase for each ignored one.
    messages : list of Message
        Whatever was skipped or changed. `notes` has them as strings.
    missing_codes : dict of str to list of str
        Per column, the numbers such as -999 that were read as missing.
    conventions : ReadingConventions
        What `read_aligned_table` needs to read a second file in the same way.
    encoding, separator, sheet, sheets, has_header
        How the file was read. Those that its format lacks are None or empty.

    Examples
    --------
    >>> from gnb.data import read_table
    >>> table = read_table(b"mass,class\\n4.1,cat\\n3.8,cat\\n30.2,dog\\n")
    >>> table.features, table.to_dataset().class_names
    (['mass'], ['cat', 'dog'])
    """

    name: str
    frame: pd.DataFrame = field(repr=False)
    target: str | None
    is_target_guessed: bool
    features: list[str]
    roles: dict[str, Role]
    ignore_reasons: dict[str, Message]
    messages: list[Message]
    missing_codes: dict[str, list[str]]
    conventions: ReadingConventions = field(repr=False)
    encoding: str | None
    separator: str | None
    sheet: str | None
    sheets: list[str]
    has_header: bool
    _columns: dict[str, Column] = field(repr=False)
    _inferred_roles: dict[str, InferredRole] = field(repr=False)
    _target_message: Message = field(repr=False)
    _na_markers: frozenset[str] = field(repr=False)

    @property
    def notes(self) -> list[str]:
        return list(map(str, self.messages))

    def list_messages(self, data: Dataset) -> list[Message]:
        """Return `messages`, less those on the suggested class if `data` has another.

        Parameters
        ----------
        data : Dataset
            A result of `to_dataset`.

        Returns
        -------
        list of Message

        Examples
        --------
        >>> from gnb.data import read_table
        >>> table = read_table(b"coat,class\\nshort,cat\\nlong,cat\\nlong,dog\\n")
        >>> "target_named" in [x.code for x in table.list_messages(table.to_dataset("coat"))]
        False
        """
        if data.conventions is None or data.conventions.target == self.target:
            return self.messages
        return [
            x for x in self.messages if x is not self._target_message and x.code not in _LABEL_CODES
        ]

    def to_dataset(
        self,
        target: str | None = None,
        roles: Mapping[str, Role | str] | None = None,
        group: str | Literal[False] | None = None,
        time: str | None = None,
        *,
        column_names: Mapping[str, str] | None = None,
        class_names: Mapping[str, str] | None = None,
    ) -> Dataset:
        """Return the rows that have a class, ready for training.

        Parameters
        ----------
        target : str, optional
            The class column. By default, the suggested one.
        roles : mapping of str to {"number", "category", "text", "ignore"}, optional
            Roles that replace the suggested ones.
        group : str or False, optional
            A column whose rows stay on one side of every split, or False for a random split.
        time : str, optional
            A column of dates or numbers that the split follows. Without `group` and `time`, an
            entity column, a time column or copies of rows are detected.
        column_names, class_names : mapping of str to str, optional
            New names, by those in the file. The other parameters use the file's names.

        Returns
        -------
        Dataset

        Raises
        ------
        DataError
            If a column is unknown, or unsuitable for its purpose.

        Examples
        --------
        >>> from gnb.data import read_table
        >>> table = read_table(b"mass,age,class\\n4.1,2,cat\\n3.8,9,cat\\n30.2,5,dog\\n")
        >>> table.to_dataset(roles={"age": "ignore"}).features.shape
        (3, 1)
        """
        target = self.target if target is None else target
        if target is None:
            raise DataError(self._target_message)
        self._validate_choices(target, roles or {}, group or None, time)
        chosen_roles = self.roles | {name: Role(role) for name, role in (roles or {}).items()}
        labels, label_messages = convert_labels(self._columns[target], self._na_markers)
        values, pairs = self._convert_features(chosen_roles, {target, group or None, time})
        if target != self.target:
            pairs += [(target, message) for message in label_messages]
        if group is None and time is None:
            # A column that the user made a feature stays one.
            names = [x for x, role in chosen_roles.items() if role in (Role.IGNORE, self.roles[x])]
            candidates = [name for name in names if name != target]
            group, time = self._infer_split_column(candidates, values, labels.codes)
            values.pop(group or time or "", None)
        messages = merge_column_messages(pairs)
        if target == self.target and not roles and list(values) == self.features:
            messages += [message for message in self.messages if message.code in _LABEL_CODES]
        else:
            messages += describe_labels(target, labels, values)

        rows = np.flatnonzero(labels.codes >= 0)
        index = pd.RangeIndex(1, len(labels) + 1)
        if len(rows) < len(labels):
            values, index = {name: x[rows] for name, x in values.items()}, pd.Index(rows + 1)
        features = build_feature_frame(values, index)
        classes = list(map(str, labels.categories))
        conventions = replace(self.conventions, target=target, classes=classes)
        data = Dataset(
            self.name,
            features,
            labels[rows],
            target,
            messages=tuple(messages),
            conventions=conventions,
        )
        data = rename_dataset(data, column_names or {}, class_names or {})
        if group is False and time is None:
            return data
        copies = splitting.find_copies(values)
        if group:
            return splitting.apply_groups(data, self._columns[group], rows, copies)
        if time:
            return splitting.apply_time(data, self._columns[time], rows, copies)
        return splitting.apply_copies(data, copies)

    def _validate_choices(
        self, target: str, roles: Mapping[str, Role | str], group: str | None, time: str | None
    ) -> None:
        for name in (target, *roles, group, time):
            if name is not None and name not in self._columns:
                raise DataError(
                    Message(
                        "unknown_column",
                        "There is no column {column}. Choose from {columns}.",
                        column=quote_text(name),
                        columns=QuotedList(list(self._columns), 10),
                    )
                )
        if unknown := [role for role in roles.values() if role not in Role]:
            raise DataError(
                Message(
                    "unknown_role",
                    "There is no role {role}. Choose from {roles}.",
                    role=quote_text(unknown[0]),
                    roles=QuotedList(list(Role)),
                )
            )
        if target in (group, time):
            raise DataError(
                Message(
                    "split_column_is_target",
                    "{column} cannot be both the class and the column that the split follows.",
                    column=quote_text(target),
                )
            )
        if group and time:
            raise DataError(
                Message("group_and_time", "A split follows either group or time, but both are set.")
            )

    def _convert_features(
        self, roles: Mapping[str, Role], reserved: set[str | None]
    ) -> tuple[dict[str, ColumnValues], list[tuple[str, Message]]]:
        values, pairs = {}, []
        for name, role in roles.items():
            if role is Role.IGNORE or name in reserved:
                continue
            column = self._columns[name]
            values[name], messages = column.convert_values(FeatureType(role))
            if role is Role.NUMBER and column.numbers is None and np.isnan(values[name]).all():
                raise DataError(
                    Message(
                        "no_numbers",
                        "The column {column} holds no numbers. Give it another role.",
                        column=quote_text(name),
                    )
                )
            # The table's own messages cover the suggested roles.
            if role is not self.roles[name] or name == self.target:
                pairs += [(name, message) for message in messages]
        if not values:
            raise DataError(
                Message(
                    "no_features",
                    "No column is left to predict the class from. Give at least one other column "
                    "the role number, category or text, or check the file's separator.",
                )
            )
        return values, pairs

    def _infer_split_column(
        self, candidates: list[str], values: Mapping[str, ColumnValues], y: np.ndarray
    ) -> tuple[str | None, str | None]:
        """Return (group column, time column), of which at most one is set."""
        columns = [self._columns[name] for name in candidates if values.keys() - {name}]
        for column in columns:
            role = self._inferred_roles[column.name]
            if column.name not in values and splitting.is_entity_column(column, role, values, y):
                return column.name, None
        for column in columns:
            if splitting.is_drifting(column, self._inferred_roles[column.name], values, y):
                return None, column.name
        return None, None


def describe_labels(
    target: str, labels: pd.Categorical, features: Mapping[str, ColumnValues]
) -> list[Message]:
    """Return the warnings that follow from this class column."""
    messages: list[Message] = []
    if leaking := detect_target_leakage(features, labels.codes):
        messages.append(
            PluralMessage(
                "target_leakage",
                "{columns} alone gives the class away, so scores may be too good. "
                "Leave it out if it is an id or is only known afterwards.",
                "Each of {columns} alone gives the class away, so scores may be too good. "
                "Leave out any that is an id or is only known afterwards.",
                len(leaking),
                columns=QuotedList(leaking),
            )
        )
    if len(unlabeled := np.flatnonzero(labels.codes < 0)):
        messages.append(
            PluralMessage(
                "unlabeled_rows",
                "Row {row_number:,} has no value in {column}, and is left out of training.",
                "{count:,} rows have no value in {column}, starting with row {row_number:,}. "
                "They are left out of training.",
                len(unlabeled),
                column=quote_text(target),
                row_number=unlabeled[0] + 1,
            )
        )
    singletons = labels.categories[np.bincount(labels.codes + 1)[1:] == 1]
    if len(labels) >= 20 and len(singletons):
        messages.append(
            Message(
                "singleton_classes",
                "Only one row has the class {classes}. Check for a typing error.",
                classes=QuotedList(list(singletons)),
            )
        )
    return messages
