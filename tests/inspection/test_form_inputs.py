import numpy as np
import pandas as pd
import pytest

from gnb import GaussianNaiveBayes, NaiveBayes
from gnb.experiment import open_saved_model
from gnb.inspection.feature_description import describe_feature
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import find_readable_text
from gnb.inspection.text_spans import compute_text_spans
from gnb.plot.slider_curves import WIDTH, build_curve_paths


@pytest.mark.parametrize(
    "values",
    [
        [0.1, 2.5, 1.3, 0.4],
        [2700, 6300, 4000, 3500],
        [0, 1, 1, 0],
        [7, 7, 7, 7],
        [-3e-9, 2e-9, 1e-9, np.nan],
        [1e12, 1e12 + 0.5, 1e12 + 2, 1e12 + 1],
        [-1e100, 1e100, 0, 5],
    ],
)
@pytest.mark.parametrize("has_rows", [True, False])
def test_slider_covers_the_training_values_in_a_usable_number_of_steps(values, has_rows):
    column = pd.Series(values, dtype=float)
    model = GaussianNaiveBayes().fit(column.to_frame(), list("abab"))
    made_up = open_saved_model(model, "model.json").dataset.features[0]
    description = describe_feature(model, 0, column if has_rows else made_up)
    assert description.low <= column.min() <= column.max() <= description.high
    assert 1 <= (description.high - description.low) / description.fine_step <= 1_100
    if has_rows and (column % 1 == 0).all():
        assert description.fine_step % 1 == description.low % 1 == 0


def test_one_outlier_does_not_stretch_the_slider():
    column = pd.Series([*np.linspace(0, 1, 999), 1e9])
    model = GaussianNaiveBayes().fit(column.to_frame(), [0, 1] * 500)
    assert describe_feature(model, 0, column).high < 2


def test_curve_peaks_above_its_class_mean():
    model = GaussianNaiveBayes().fit([[1], [3], [6], [8]], list("aabb"))
    paths = build_curve_paths(model.get_distribution(0), 0, 10, [0, 1])
    points = [np.array([point.split(",") for point in path[1:].split()], float) for path in paths]
    peaks = [each[each[:, 1].argmin(), 0] * 10 / WIDTH for each in points]
    assert peaks == pytest.approx([2, 7], abs=0.15)


@pytest.mark.parametrize(
    "text", ["WIN, win £5!\nSee zzz", "免费中奖，明天见 win免费", "ＷＩＮ Straße 👍🏽", ""]
)
def test_spans_spell_the_text_and_add_up_to_its_evidence(text):
    texts = [["win £ free 免费中奖 👍"], ["see you strasse 明天见"]]
    explanation = LocalExplanation(NaiveBayes("text").fit(texts, ["spam", "ham"]), {0: text})
    reference = explanation.select_reference_class()
    spans = compute_text_spans(explanation, 0, reference)
    assert "".join(span.text for span in spans) == text
    expected = explanation.compute_feature_log_odds(reference)[0]
    assert sum(span.log_odds for span in spans) == pytest.approx(expected)


def test_readable_text_is_a_sentence_in_common_words():
    sentence = "please call the office today about your prize"
    texts = [None, "ok", "k u r gr8 c u l8r 2nite ok ya lol xx", *[sentence * 9] * 5, sentence]
    assert find_readable_text(pd.Series(texts), np.zeros(len(texts), int)) == len(texts) - 1
