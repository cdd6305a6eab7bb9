from copy import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from gnb.errors import InputError
from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.points import MAX_POINTS
from gnb.playground.settings import PlaygroundSettings
from gnb.playground.strokes import Tool

CANVAS_SIZE = (900, 450)


def apply_stroke(editor, tool, path, class_index=0):
    editor.start_stroke(tool, class_index, path[0], CANVAS_SIZE)
    for position in path[1:]:
        editor.extend_stroke(position)
    return editor.get_points()


def test_click_paints_one_point_under_the_pointer():
    points = apply_stroke(Editor("blank"), Tool.PAINT, [(0.25, 0.8)], class_index=4)
    assert (points.X.tolist(), points.y.tolist()) == ([[5, 8]], [4])


def test_point_count_depends_on_the_length_of_a_stroke_and_not_on_its_events():
    for n_events in (2, 7, 500):
        path = [(x, 0.5) for x in np.linspace(0.1, 0.605, n_events)]
        points = apply_stroke(Editor("blank"), Tool.PAINT, path)
        assert len(points.y) == 51
        assert points.X[:, 0].min() < 2.5 and points.X[:, 0].max() > 11.5


def test_eraser_clears_the_whole_segment_between_two_events():
    editor = Editor()
    before = editor.get_points().X
    after = apply_stroke(editor, Tool.ERASE, [(0, 0.5), (1, 0.5)]).X
    assert_array_equal(after, before[np.abs(before[:, 1] - 5) * 45 > 22])
    assert len(after) < len(before)


def test_drag_moves_one_point_and_keeps_its_class():
    editor = Editor()
    before = editor.get_points()
    start = tuple(editor.origin.plane.to_positions(before.X[100]))
    after = apply_stroke(editor, Tool.DRAG, [start, (0.5, 0.5), (0.05, 0.9)])
    assert_array_equal(after.X, [*np.delete(before.X, 100, axis=0), (1, 9)])
    assert after.y[-1] == before.y[100] == 1


def test_drag_far_from_any_point_changes_nothing():
    editor = Editor()
    apply_stroke(editor, Tool.DRAG, [(0.99, 0.01), (0.5, 0.5)])
    assert editor.history == Editor().history


def test_undo_and_redo_take_whole_strokes():
    editor, states = Editor(), [Drawing()]
    for tool in (Tool.PAINT, Tool.ERASE):
        apply_stroke(editor, tool, [(0.2, 0.4), (0.4, 0.5), (0.7, 0.5)])
        states.append(editor.history.drawing)
    for action, index in [("undo", 1), ("undo", 0), ("undo", 0), ("redo", 1), ("redo", 2)]:
        getattr(editor, f"{action}_edit")()
        assert editor.history.drawing == states[index]
    editor.undo_edit()
    apply_stroke(editor, Tool.PAINT, [(0.5, 0.5)])
    assert not editor.history.redo_stack


def test_drawing_survives_the_slider_and_a_change_of_scene():
    editor = Editor("rare-class")
    apply_stroke(editor, Tool.PAINT, [(0.1, 0.1)], class_index=2)
    editor.settings = PlaygroundSettings(amount=100)
    assert editor.get_points().class_count.tolist() == [300, 100, 1, 0, 0]
    editor.select_scene("xor")
    assert editor.get_points().class_count[2] == 0
    editor.select_scene("rare-class")
    assert editor.get_points().class_count.tolist() == [300, 15, 1, 0, 0]


def test_copy_is_independent():
    editor = Editor("blank")
    apply_stroke(copy(editor), Tool.PAINT, [(0.5, 0.5)])
    assert len(editor.get_points().y) == 0


def test_painting_stops_at_the_limit():
    assert len(apply_stroke(Editor(), Tool.PAINT, [(0, 0), (1, 1)] * 20).y) == MAX_POINTS


def test_prior_slider_keeps_the_ratio_of_the_other_classes():
    editor = Editor("rare-class")
    points = apply_stroke(editor, Tool.PAINT, [(0.1, 0.1)], class_index=3)
    editor.set_prior(3, 0.37)
    assert_allclose(editor.settings.compute_priors(points.class_count), [0.6, 0.03, 0, 0.37, 0])


def test_play_adds_one_point_at_a_time():
    editor = Editor()
    frames = [editor.compute_frame(count) for count in (1, 2, 3, 160)]
    assert_array_equal(frames[2].points.X[:2], frames[1].points.X)
    assert [len(frame.points.y) for frame in frames] == [1, 2, 3, 160]
    assert_array_equal(
        frames[-1].fit.held_out.confusion, editor.compute_frame().fit.held_out.confusion
    )


def test_link_text_restores_the_exact_points():
    editor = Editor()
    for class_index in range(5):
        apply_stroke(editor, Tool.PAINT, [(0, class_index / 4), (0.3, 1)], class_index)
    apply_stroke(editor, Tool.ERASE, [(0, 0.5), (1, 0.5)])
    drawing = editor.history.drawing
    assert drawing.removed and Drawing.from_text(drawing.to_text()) == drawing
    assert len(drawing.to_text()) <= 4 * drawing.n_added + 30


@pytest.mark.parametrize("text", ["", "A", "AQA", "AQD___8", "__8", "é", "AA A", "A" * 500])
def test_invalid_link_text_is_rejected(text):
    with pytest.raises(InputError):
        Drawing.from_text(text)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.tuples(*[st.sampled_from([0, 0.5, 0.501, 1])] * 2, st.integers(0, 4)), max_size=9)
)
def test_degenerate_drawings_give_a_frame(clicks):
    editor = Editor("blank", PlaygroundSettings(prior_weights=(0.1, 0.2, 0.3, 0.2, 0.2)))
    for x, y, class_index in clicks:
        apply_stroke(editor, Tool.PAINT, [(x, y)], class_index)
    fit = editor.compute_frame().fit
    assert (fit is None) == (not clicks)
    if fit:
        assert fit.probe.posterior.sum() == pytest.approx(1)
        assert set(np.unique(fit.predicted_class)) <= {click[2] for click in clicks}


def test_frame_after_any_edit_equals_that_of_a_new_editor():
    editor = Editor("separated")
    edits = [
        lambda: editor.start_stroke(Tool.PROBE, 0, (0.2, 0.3), (900, 450)),
        lambda: editor.start_stroke(Tool.PAINT, 2, (0.6, 0.3), (900, 450)),
        lambda: editor.set_prior(0, 0.9),
        editor.undo_edit,
        lambda: editor.select_scene("xor"),
    ]
    for apply_edit in edits:
        previous = editor.compute_frame()
        apply_edit()
        fresh = Editor(editor.scene_name, editor.settings)
        fresh.replace_drawing(editor.history.drawing)
        actual, expected = editor.compute_frame().fit.probe, fresh.compute_frame().fit.probe
        assert actual.log_product.tolist() == expected.log_product.tolist()
        assert actual.log_product.tolist() != previous.fit.probe.log_product.tolist()
