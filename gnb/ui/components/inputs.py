"""Widgets that show and change a visitor's options."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

import streamlit as st

from gnb.experiment import Experiment
from gnb.i18n import _, bind_language, translate_name
from gnb.plot.theme import MAX_CLASSES, ClassSelection
from gnb.ui.components.feedback import report_errors
from gnb.ui.options import shared
from gnb.ui.options.types import AnyOption, DataOption, Option
from gnb.ui.state import WidgetArguments, control_widget, get_state

type Width = int | Literal["stretch"]


def _get_key[T](option: AnyOption[T]) -> str:
    return get_state().make_key(option.name) if isinstance(option, DataOption) else option.name


def _get_visibility(has_label: bool) -> Literal["visible", "collapsed"]:
    return "visible" if has_label else "collapsed"


def bind_option[T](option: AnyOption[T]) -> WidgetArguments:
    state = get_state()
    return control_widget(
        _get_key(option), state.get_option(option), partial(state.set_option, option)
    )


def select_choice[T: str](
    label: str,
    option: Option[T],
    choices: Sequence[T],
    has_label: bool = True,
    width: Width = "stretch",
) -> T:
    return st.selectbox(
        label,
        choices,
        format_func=bind_language(_),
        label_visibility=_get_visibility(has_label),
        width=width,
        **bind_option(option),
    )


def select_segment[T: str](
    label: str,
    option: Option[T],
    choices: Sequence[T],
    has_label: bool = True,
    width: Literal["content", "stretch"] = "content",
    help: str | None = None,
) -> T:
    st.segmented_control(
        label,
        choices,
        required=True,
        format_func=bind_language(_),
        label_visibility=_get_visibility(has_label),
        width=width,
        help=help,
        **bind_option(option),
    )
    return get_state().get_option(option)


def select_name(
    label: str,
    option: AnyOption[str | None],
    names: Sequence[str],
    default: str | None = None,
    has_label: bool = True,
) -> str:
    """Select a feature or class. While the chosen one is not among `names`, `default` stands in."""
    state = get_state()
    value = next(name for name in (state.get_option(option), default, names[0]) if name in names)
    return st.selectbox(
        label,
        names,
        format_func=bind_language(translate_name),
        label_visibility=_get_visibility(has_label),
        **control_widget(_get_key(option), value, partial(state.set_option, option)),
    )


def select_names(
    label: str,
    option: DataOption[tuple[str, ...]],
    names: Sequence[str],
    placeholder: str,
    max_count: int | None = None,
    has_label: bool = True,
) -> list[str]:
    state = get_state()
    value = [name for name in state.get_option(option) if name in names][:max_count]
    return st.multiselect(
        label,
        names,
        format_func=bind_language(translate_name),
        placeholder=placeholder,
        max_selections=max_count,
        select_all=False,
        label_visibility=_get_visibility(has_label),
        **control_widget(_get_key(option), value, lambda new: state.set_option(option, tuple(new))),
    )


def render_tabs[T: str](option: Option[T], views: Mapping[T, Callable[[], None]]) -> None:
    """Show one tab per view, and run only the open one."""
    state, by_label = get_state(), {_(choice): choice for choice in views}
    selected = state.get_option(option) if state.get_option(option) in views else next(iter(views))
    arguments = control_widget(
        option.name, _(selected), lambda new: state.set_option(option, by_label[new])
    )
    tabs = st.tabs(list(by_label), default=_(selected), **arguments)
    with tabs[list(views).index(selected)], report_errors():
        views[selected]()


def select_page(item_count: int, page_size: int, name: str) -> slice:
    """Show page buttons if the items need more than one page, and return the page's items."""
    page_count = math.ceil(item_count / page_size)
    key = get_state().make_key(f"{name}/{page_count}")
    number = st.pagination(page_count, key=key, persist_state="session") if page_count > 1 else 1
    return slice((number - 1) * page_size, min(number * page_size, item_count))


def select_classes(experiment: Experiment) -> ClassSelection:
    """Return all classes, or with more than a chart can hold, those that the visitor selects."""
    names, selected = experiment.class_names, []
    if len(names) > MAX_CLASSES:
        placeholder = _("The {count} largest of {total}", count=MAX_CLASSES, total=len(names))
        selected = select_names(_("Classes"), shared.CLASSES, names, placeholder, MAX_CLASSES)
    if selected:
        return ClassSelection(names, sorted(map(names.index, selected)))
    return ClassSelection.from_scores(names, experiment.model.class_count_)
