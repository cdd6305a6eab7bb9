"""Where the data on screen came from: a built-in set, or a visitor's file."""

import uuid
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypedDict

import pyarrow as pa
import streamlit as st

from gnb.batch_prediction import ReadKeywords
from gnb.errors import GnbError, ModelFileError, SettingsError
from gnb.experiment import Experiment, open_saved_model
from gnb.export.script import format_builtin_loader, format_file_loader
from gnb.i18n import Message
from gnb.persistence import deserialize_model, is_model_file
lazy from gnb.data import BUILTIN_NAMES, DataError, Dataset, load_builtin, read_table

if TYPE_CHECKING:
    from gnb.data import Table

ROWS_NEEDED = Message("rows_needed", "This needs rows of data, and a saved model holds none.")


@dataclass(frozen=True, eq=False)
class Source:
    """`token` keys its widgets. `loader_code` is the Python source that loads it.

    With `saved_model`, the data set is the made-up one of `open_saved_model`.
    """

    dataset: Dataset
    token: str
    loader_code: str
    is_builtin: bool
    saved_model: Experiment | None = None

    def validate_rows(self) -> None:
        if self.saved_model:
            raise SettingsError(ROWS_NEEDED)


@st.cache_resource(max_entries=len(BUILTIN_NAMES), show_spinner=False)
def load_builtin_source(name: str) -> Source:
    """Return the only object that visitors share. Its key is a name, so it is never stale."""
    return Source(load_builtin(name), name, format_builtin_loader(name), is_builtin=True)


def _make_token() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False)
class File:
    """A file in memory: uploaded, or generated from the Playground's points."""

    name: str
    content: bytes = field(repr=False)
    token: str = field(default_factory=_make_token)
    is_generated: bool = False


class DatasetOptions(TypedDict, total=False):
    """The arguments of `Table.to_dataset` that overrule its suggestions."""

    target: str
    roles: dict[str, str]
    group: str | Literal[False]
    time: str
    column_names: dict[str, str]
    class_names: dict[str, str]


@dataclass(frozen=True, eq=False)
class Upload:
    """A file and the choices made for it. It has either a `source` or an `error`."""

    file: File
    read_options: ReadKeywords = field(default_factory=ReadKeywords)
    dataset_options: DatasetOptions = field(default_factory=DatasetOptions)
    table: Table | None = None
    source: Source | None = None
    error: GnbError | None = None

    @property
    def is_temporary(self) -> bool:
        """Whether the visitor's table stays available behind it."""
        return self.file.is_generated or bool(self.source and self.source.saved_model)

    def read_file(self, options: ReadKeywords) -> Upload:
        """Read the file again. The data set's options are kept while the columns stay the same."""
        if is_model_file(self.file.content):
            return self._open_model()
        try:
            table = read_table(self.file.content, name=self.file.name, **options)
        except DataError as error:
            return Upload(self.file, options, error=error.with_traceback(None))
        # Arrow's allocator would keep the memory of the parsed text for reuse.
        pa.default_memory_pool().release_unused()
        has_same_columns = self.table is not None and list(self.table.roles) == list(table.roles)
        upload = Upload(self.file, options, table=table)
        dataset_options = self.dataset_options.copy() if has_same_columns else DatasetOptions()
        if self.table is None or self.table.conventions.classes != table.conventions.classes:
            dataset_options.pop("class_names", None)
        return upload.build_dataset(dataset_options)

    def _open_model(self) -> Upload:
        try:
            saved = open_saved_model(deserialize_model(self.file.content), self.file.name)
        except ModelFileError as error:
            return Upload(self.file, error=error.with_traceback(None))
        return Upload(self.file, source=Source(saved.dataset, _make_token(), "", False, saved))

    def make_editor_key(self, name: str) -> str:
        """Return a key per state of the choices, since an editor replays its edits on new data."""
        return f"{name}/{self.file.token}/{hash(repr((self.read_options, self.dataset_options)))}"

    def build_dataset(self, options: DatasetOptions) -> Upload:
        assert self.table is not None
        upload = replace(self, dataset_options=options, source=None, error=None)
        try:
            dataset = self.table.to_dataset(**options)
        except DataError as error:
            return replace(upload, error=error.with_traceback(None))
        # The visitor has no copy of a generated file, so the script has to hold it.
        content = self.file.content if self.file.is_generated else None
        loader_code = format_file_loader(self.file.name, self.read_options, options, content)
        return replace(upload, source=Source(dataset, _make_token(), loader_code, is_builtin=False))
