"""Each scene shows the effect that its sentence names, and its remedy removes that effect."""

import numpy as np
import pytest

from gnb.playground.editor import Editor
from gnb.playground.scenes import SCENES
from gnb.playground.settings import Classifier, PlaygroundSettings

SLIDER_SCENES = [name for name, scene in SCENES.items() if scene.slider]


def compute_scene(name, uses_remedy=False, **settings):
    editor = Editor(name, PlaygroundSettings(**settings))
    if uses_remedy:
        editor.settings = editor.scene.remedy.apply(editor.settings)
    return editor.compute_frame()


def compute_accuracy(name, **settings):
    return compute_scene(name, **settings).fit.held_out.accuracy


def compute_recall(frame, class_index):
    row = frame.fit.held_out.confusion[class_index]
    return row[class_index] / row.sum()


def test_scene_names_are_stable():
    expected = [
        *("separated", "unequal-variances", "correlated", "xor", "bimodal", "rare-class"),
        *("outlier", "duplicated-feature"),
    ]
    assert expected == SLIDER_SCENES


@pytest.mark.parametrize("name", SLIDER_SCENES)
def test_every_slider_position_keeps_the_points_on_the_canvas(name):
    slider = SCENES[name].slider
    for amount in np.linspace(slider.low, slider.high, 7):
        frame = compute_scene(name, amount=amount)
        positions = frame.origin.plane.to_positions(frame.points.X)
        assert positions.min() >= 0 and positions.max() <= 1
        assert frame.fit.classes.tolist() == [0, 1]


def test_separated_classes_lose_accuracy_as_they_approach():
    accuracies = [compute_accuracy("separated", amount=distance) for distance in (0, 2, 6)]
    assert accuracies[0] < 0.55 < accuracies[1] < 0.9 < 0.98 < accuracies[2]


def test_unequal_variances_close_the_boundary_around_the_narrow_class():
    def count_edge_cells(ratio):
        predicted = compute_scene("unequal-variances", amount=ratio).fit.predicted_class
        assert (predicted == 0).any()
        return (predicted == 0).sum() - (predicted[1:-1, 1:-1] == 0).sum()

    assert count_edge_cells(1) > 100
    assert count_edge_cells(None) == 0


@pytest.mark.parametrize(
    ("name", "max_accuracy", "min_remedied_accuracy"),
    [("correlated", 0.75, 0.97), ("xor", 0.55, 0.98), ("bimodal", 0.55, 0.72)],
)
def test_other_classifier_remedies_a_violated_assumption(name, max_accuracy, min_remedied_accuracy):
    frame = compute_scene(name, uses_remedy=True)
    assert frame.fit.held_out.accuracy < max_accuracy
    assert frame.comparison.held_out.accuracy > min_remedied_accuracy


def test_qda_gains_nothing_without_correlation():
    frame = compute_scene("correlated", amount=0, comparison=Classifier.QDA)
    assert frame.comparison.held_out.accuracy == pytest.approx(
        frame.fit.held_out.accuracy, abs=0.03
    )


def test_rare_class_is_missed_until_the_priors_are_equal():
    rare, common = compute_scene("rare-class"), compute_scene("rare-class", amount=200)
    remedied = compute_scene("rare-class", uses_remedy=True)
    assert rare.fit.held_out.accuracy > 0.95 > common.fit.held_out.accuracy
    assert compute_recall(rare, 1) < 0.15
    assert compute_recall(common, 1) > 0.65 and compute_recall(remedied, 1) > 0.65
    assert compute_recall(remedied, 0) < compute_recall(rare, 0)


def test_outlier_flattens_its_curve_and_wins_a_region():
    broken, remedied = compute_scene("outlier"), compute_scene("outlier", uses_remedy=True)
    broken_peak, remedied_peak = (each.fit.curves[0][1][0].max() for each in (broken, remedied))
    assert broken_peak < remedied_peak / 4
    assert (broken.fit.predicted_class[:, 80:] == 0).all()
    assert (remedied.fit.predicted_class[:, 80:] == 1).all()
    assert broken.fit.held_out.accuracy < remedied.fit.held_out.accuracy


def test_duplicated_feature_is_overconfident_until_it_counts_once():
    broken = compute_scene("duplicated-feature").fit.held_out
    remedied = compute_scene("duplicated-feature", uses_remedy=True).fit.held_out
    assert broken.accuracy < remedied.accuracy - 0.05
    assert broken.confidence > broken.accuracy + 0.15
    assert remedied.confidence == pytest.approx(remedied.accuracy, abs=0.03)
