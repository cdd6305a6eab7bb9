"""Reading the options from the address bar, and writing them back."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gnb.i18n import _
from gnb.markdown import format_names
from gnb.ui.options import shared
from gnb.ui.options.evaluate import RULE_PARAMETERS, USE_RULE
from gnb.ui.options.registry import DATA_OPTIONS, OPTIONS
from gnb.ui.pages import Page
from gnb.ui.state import AppState

type Parameters = dict[str, list[str]]

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def is_history_navigation() -> bool:
    """Return whether the browser's Back or Forward button caused this run."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def _get_parameters() -> Parameters:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def read_link(state: AppState) -> None:
    """Take the options from the address when a session starts, and after Back or Forward.

    On other runs the state decides: Streamlit drops the parameters when a page is clicked.
    """
    if state.has_read_link and not is_history_navigation():
        return
    parameters = _get_parameters()
    state.values, state.invalid_parameters = {}, []
    for name in parameters.keys() & OPTIONS.keys():
        try:
            state.values[name] = OPTIONS[name].parse(parameters[name][-1])
        except ValueError:
            state.invalid_parameters.append(f"{name}={parameters[name][-1]}")
    state.pending_parameters, state.has_read_link = parameters, True


def read_data_options(state: AppState) -> None:
    """Finish `read_link` with the options that need the data set, once that is loaded."""
    parameters, state.pending_parameters = state.pending_parameters, None
    if parameters is None or state.source.token != state.get_option(shared.DATA):
        return
    state.builtin_values = {}
    for name in parameters.keys() & DATA_OPTIONS.keys():
        try:
            value = DATA_OPTIONS[name].parse(parameters[name], state.dataset)
            state.builtin_values[name] = value
        except ValueError:
            state.invalid_parameters += [f"{name}={text}" for text in parameters[name]]


def render_link_notice(state: AppState) -> None:
    if state.invalid_parameters:
        st.info(
            _(
                "This part of the link was not recognised, so the default is used: {parameters}.",
                parameters=format_names(sorted(state.invalid_parameters)),
            )
        )


def build_link_parameters(state: AppState, page: Page) -> Parameters:
    """Return the options of `page` that differ from their defaults. Uploads add nothing."""
    rule_parameters = RULE_PARAMETERS if state.get_option(USE_RULE) else frozenset()
    parameters = {
        name: [option.format(state.get_option(option))]
        for name, option in OPTIONS.items()
        if (option.page in (None, page) or name in rule_parameters)
        and state.get_option(option) != option.default
    }
    if state.source.token == state.get_option(shared.DATA):
        parameters |= {
            name: option.format(state.get_option(option), state.dataset)
            for name, option in DATA_OPTIONS.items()
            if (option.page in (None, page) or name in rule_parameters)
            and state.get_option(option) != option.default
        }
    return parameters


def write_link(state: AppState) -> None:
    """Put the current options in the address, the history entry and the navigation links."""
    parameters = build_link_parameters(state, state.page)
    data = {"path": state.pages[state.page].url_path, "query": urlencode(parameters, doseq=True)}
    # The event container is outside the layout. Elsewhere even an empty element adds a gap.
    with st._event:
        st.components.v2.component("link", js=_SCRIPT)(key="link-script", data=data)
    if parameters != _get_parameters():
        st.query_params.from_dict(parameters)
