from streamlit.testing.v1 import AppTest


def count_runs():
    import streamlit as st

    from gnb.ui.tab_storage import get_tab_value, is_restore_pending

    runs = get_tab_value(list)
    runs.append(is_restore_pending())
    st.text(str(runs))


def test_without_a_server_the_value_lives_in_the_session():
    app = AppTest.from_function(count_runs, default_timeout=60)
    assert app.run().run().text[0].value == "[False, False]"
    assert AppTest.from_function(count_runs, default_timeout=60).run().text[0].value == "[False]"
