"""What does the model do when I change the data, and when does it fail?"""

import streamlit as st

from gnb.errors import GnbError
from gnb.i18n import _, bind_language
from gnb.markdown import escape_markdown
from gnb.playground.scenes import DATA_SCENE, DEFAULT_SCENE, SCENES
from gnb.ui.components.inputs import bind_option
from gnb.ui.link import write_link
from gnb.ui.options import shared
from gnb.ui.state import AppState, control_widget, get_state
from gnb.ui.views.playground.canvas import render_canvas
from gnb.ui.views.playground.dataset import select_dataset_origin, use_as_dataset
from gnb.ui.views.playground.links import find_requested_content, write_options


def render_page() -> None:
    state = get_state()
    playground, editor = state.tab.playground, state.tab.playground.editor
    header = st.container(horizontal=True, vertical_alignment="center")
    with playground.lock, header:
        if requested := find_requested_content(state):
            editor.select_scene(requested.scene_name or DEFAULT_SCENE)
        error = _select_origin(state)
        if requested:
            editor.settings = requested.settings
            editor.replace_drawing(requested.drawing)
        is_link_complete = write_options(state)
    write_link(state)
    if editor.scene_name == DATA_SCENE and state.download_error:
        st.warning(escape_markdown(state.download_error))
    if error:
        st.warning(escape_markdown(error))
        return
    if header.button(_("Use as data set"), icon=":material/dataset:"):
        use_as_dataset(state, editor)
    render_canvas(playground)
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if not is_link_complete:
            st.caption(_describe_incomplete_link(state), width="stretch")
        elif editor.scene_name == DATA_SCENE:
            st.caption(_(editor.scene.sentence), width="stretch")
        st.toggle(_("Large type"), **bind_option(shared.LARGE_TYPE))


def _describe_incomplete_link(state: AppState) -> str:
    if state.tab.playground.editor.scene_name == DATA_SCENE and not state.source.is_builtin:
        return _("Only this tab keeps the drawing: a link never holds anything from your file.")
    return _("Only this tab keeps the drawing: it is too large for a link.")


def _select_origin(state: AppState) -> GnbError | None:
    """Show the menus, and return the reason if the current data gives no points."""
    playground = state.tab.playground

    def select_scene(name: str) -> None:
        with playground.lock:
            playground.editor.select_scene(name)

    st.selectbox(
        _("Scene"),
        list(SCENES),
        format_func=bind_language(lambda name: _(SCENES[name].title)),
        label_visibility="collapsed",
        width=200,
        **control_widget("scene", playground.editor.scene_name, select_scene),
    )
    if playground.editor.scene_name != DATA_SCENE:
        st.markdown(_(playground.editor.scene.sentence), width="stretch")
        return None
    try:
        select_dataset_origin(state, playground.editor)
    except GnbError as error:
        playground.editor.dataset_origin = playground.editor.dataset_key = None
        return error
    return None
