"""Everything that the app remembers about one visitor."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypedDict, cast

import streamlit as st

from gnb.batch_prediction import DEFAULT_REASON_COUNT, ReadKeywords
from gnb.data import BUILTIN_NAMES, DataError, Dataset
from gnb.experiment import Settings
from gnb.i18n import SOURCE_LANGUAGE, bind_language, get_language
from gnb.live.sessions import LiveSession
from gnb.ui.cache import ResultCache
from gnb.ui.lesson_state import LessonState
from gnb.ui.options import shared
from gnb.ui.options.evaluate import USE_RULE
from gnb.ui.options.features import MAP_POINT
from gnb.ui.options.shared import CurrentRow, PriorRule
from gnb.ui.options.types import AnyOption, DataOption
from gnb.ui.pages import Page
from gnb.ui.playground_state import PlaygroundState
from gnb.ui.source import File, Source, Upload, load_builtin_source
from gnb.ui.tab_registry import Tab

type OptionValues = dict[str, object]


class SuspendedUpload(NamedTuple):
    """A visitor's table and its choices, kept behind the Playground's points or a saved model."""

    latest: Upload
    usable: Upload | None
    values: OptionValues


@dataclass
class TabState:
    """What no link may hold. It lasts as long as the browser tab, across reloads.

    `usable_upload` is the last one that gave a data set. It stays when a later one fails.
    """

    latest_upload: Upload | None = None
    usable_upload: Upload | None = None
    upload_values: OptionValues = field(default_factory=dict)
    suspended_upload: SuspendedUpload | None = None
    batch_file: File | None = None
    batch_read_options: ReadKeywords = field(default_factory=ReadKeywords)
    batch_uses_upload: bool = False
    batch_first_row: int = 1
    reason_count: int = DEFAULT_REASON_COUNT
    model_file: File | None = None
    lesson: LessonState = field(default_factory=LessonState)
    playground: PlaygroundState = field(default_factory=PlaygroundState)

    def __copy__(self) -> TabState:
        return replace(
            self,
            upload_values=dict(self.upload_values),
            lesson=replace(self.lesson),
            playground=copy(self.playground),
        )


@dataclass
class AppState:
    """One session. The sidebar derives `source` and `settings` from the options on every run."""

    tab: TabState = field(default_factory=TabState)
    values: OptionValues = field(default_factory=dict)
    builtin_values: OptionValues = field(default_factory=dict)
    source: Source = field(default_factory=lambda: load_builtin_source(BUILTIN_NAMES[0]))
    settings: Settings = field(default_factory=Settings)
    page: Page = Page.OVERVIEW
    pages: dict[Page, st.Page] = field(default_factory=dict)
    cache: ResultCache = field(default_factory=ResultCache)
    live_session: LiveSession = field(default_factory=LiveSession)
    browser_tab: Tab | None = None
    has_read_link: bool = False
    # Parameters of a link that wait for their data set to be loaded.
    pending_parameters: dict[str, list[str]] | None = None
    invalid_parameters: list[str] = field(default_factory=list)
    download_error: DataError | None = None
    uploader_file_id: str | None = None

    @property
    def dataset(self) -> Dataset:
        return self.source.dataset

    def _get_values[T](self, option: AnyOption[T]) -> OptionValues:
        if not isinstance(option, DataOption):
            return self.values
        return self.builtin_values if self.source.is_builtin else self.tab.upload_values

    def get_option[T](self, option: AnyOption[T]) -> T:
        return cast(T, self._get_values(option).get(option.name, option.default))

    def set_option[T](self, option: AnyOption[T], value: T) -> None:
        self._get_values(option)[option.name] = value

    def make_key(self, name: str) -> str:
        """Return a widget key of the current data set, so that no value carries over to another."""
        return f"{name}/{self.source.token}"

    def select_data(self, name: str) -> None:
        """Switch to another data set, and drop the choices that belonged to the previous one."""
        self.set_option(shared.DATA, name)
        self.builtin_values.clear()
        self.download_error = None
        self._clear_typed_priors()

    def _clear_typed_priors(self) -> None:
        for option in shared.PRIOR_WEIGHTS:
            self.tab.upload_values.pop(option.name, None)
        if self.get_option(shared.PRIOR_RULE) is PriorRule.TYPED:
            self.set_option(shared.PRIOR_RULE, PriorRule.FROM_DATA)

    def store_upload(self, upload: Upload) -> None:
        """Keep `upload`, and show its data set if it has one. Choices that still apply are kept."""
        previous, latest = self.tab.usable_upload, self.tab.latest_upload
        replaces_file = upload.is_temporary and latest and not latest.is_temporary
        if latest and replaces_file and not self.tab.suspended_upload:
            values = dict(self.tab.upload_values)
            self.tab.suspended_upload = SuspendedUpload(latest, previous, values)
        self.tab.latest_upload = upload
        if upload.source is None:
            return
        if not upload.is_temporary:
            self.tab.suspended_upload = None
        self.tab.usable_upload = upload
        if previous and previous.source and previous.file is upload.file:
            self._carry_over_choices(previous.source.dataset, upload.source.dataset)
        else:
            self.tab.upload_values.clear()
            self.tab.batch_uses_upload = False
            self._clear_typed_priors()
        if self.get_option(shared.DATA) != shared.UPLOAD_NAME:
            self.select_data(shared.UPLOAD_NAME)

    def _carry_over_choices(self, old: Dataset, new: Dataset) -> None:
        if (old.target, old.class_names) != (new.target, new.class_names):
            self._clear_typed_priors()
            self.tab.upload_values.pop(USE_RULE.name, None)
        for option in (shared.ROW, MAP_POINT):
            row = cast(CurrentRow | None, self.tab.upload_values.pop(option.name, None))
            if row and row.row_index is None:
                self.tab.upload_values[option.name] = CurrentRow(
                    {
                        feature: row.values.get(feature)
                        for feature, feature_type in new.feature_types.items()
                        if old.feature_types.get(feature) is feature_type
                    }
                )

    def resume_upload(self) -> None:
        """Drop the Playground's points or a saved model, and return to the visitor's table."""
        if suspended := self.tab.suspended_upload:
            self.tab.latest_upload, self.tab.usable_upload, values = suspended
            self.select_data(shared.UPLOAD_NAME if suspended.usable else BUILTIN_NAMES[0])
            self.tab.upload_values, self.tab.suspended_upload = dict(values), None

    def clear_upload(self) -> None:
        if self.tab.suspended_upload:
            self.resume_upload()
            return
        self.tab.latest_upload = self.tab.usable_upload = None
        self.tab.upload_values.clear()
        if self.get_option(shared.DATA) == shared.UPLOAD_NAME:
            self.select_data(BUILTIN_NAMES[0])


def get_state() -> AppState:
    if "state" not in st.session_state:
        st.session_state["state"] = AppState()
    return cast(AppState, st.session_state["state"])


class WidgetArguments(TypedDict):
    key: str
    on_change: Callable[[], None]


def read_widget[T](key: str, default: T) -> T:
    """Return the value of the widget `key`, or `default` if it is not on screen."""
    return cast(T, st.session_state.get(key, default))


def control_widget[T](
    key: str, value: T, on_change: Callable[[T], object], always_send: bool = False
) -> WidgetArguments:
    """Return the arguments for a widget that shows `value` and reports edits to `on_change`.

    The value is sent only if it differs, since sending disturbs typing. A widget inside a closed
    popover misses it, and needs `always_send`.
    """
    # The browser knows a choice by its translated label, so each language has its own widget.
    if get_language() != SOURCE_LANGUAGE:
        key = f"{key}/{get_language()}"
    if always_send or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    # A callback runs before the script has selected the language.
    def report_change() -> None:
        on_change(st.session_state[key])

    return {"key": key, "on_change": bind_language(report_change)}
