"""Keeping the editor and the address in step, and opening a scene from another page."""

from dataclasses import replace

import streamlit as st

from gnb.playground.drawing import Drawing
from gnb.playground.scenes import DATA_SCENE, SCENES
from gnb.playground.settings import PlaygroundSettings
from gnb.ui.link import build_link_parameters
from gnb.ui.options import playground as options
from gnb.ui.pages import Page
from gnb.ui.playground_state import LinkContent
from gnb.ui.state import AppState, get_state

# About 400 points. Longer addresses are cut off by some mail and chat programs.
MAX_LINK_DRAWING_LENGTH = 1_700


def open_scene(name: str) -> None:
    """Switch to the Playground, with the scene `name` in its first state."""
    if name not in SCENES:
        raise ValueError(f"name must be one of {list(SCENES)}, got {name!r}.")
    state = get_state()
    # Streamlit writes these to the history entry of the page that it leaves.
    parameters = build_link_parameters(state, state.page)
    state.tab.playground.link_content = LinkContent()
    _set_options(state, LinkContent(name))
    st.switch_page(state.pages[Page.PLAYGROUND], query_params=parameters)


def find_requested_content(state: AppState) -> LinkContent | None:
    """Return what the options ask for, unless they are empty or were written from the editor."""
    settings = PlaygroundSettings(
        state.get_option(options.AMOUNT),
        state.get_option(options.PRIOR_WEIGHTS),
        state.get_option(options.SMOOTHING),
        state.get_option(options.COMPARISON),
        state.get_option(options.PROBE),
    )
    content = LinkContent(
        state.get_option(options.SCENE), settings, state.get_option(options.DRAWING)
    )
    return None if content in (LinkContent(), state.tab.playground.link_content) else content


def write_options(state: AppState) -> bool:
    """Set the options from the editor. Return whether they hold all of its drawing."""
    editor = state.tab.playground.editor
    settings, drawing = editor.settings, editor.history.drawing
    if editor.scene_name == DATA_SCENE and not state.source.is_builtin:
        # Moved points and rescaled priors would reveal values of the upload.
        settings, drawing = replace(settings, prior_weights=None), Drawing()
    elif len(drawing.to_text()) > MAX_LINK_DRAWING_LENGTH:
        drawing = Drawing()
    state.tab.playground.link_content = LinkContent(editor.scene_name, settings, drawing)
    _set_options(state, state.tab.playground.link_content)
    return drawing == editor.history.drawing


def _set_options(state: AppState, content: LinkContent) -> None:
    state.set_option(options.SCENE, content.scene_name)
    state.set_option(options.AMOUNT, content.settings.amount)
    state.set_option(options.PRIOR_WEIGHTS, content.settings.prior_weights)
    state.set_option(options.SMOOTHING, content.settings.var_smoothing)
    state.set_option(options.COMPARISON, content.settings.comparison)
    state.set_option(options.PROBE, content.settings.probe)
    state.set_option(options.DRAWING, content.drawing)
