import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone

import gnb
from gnb.errors import InputError
from gnb.inspection.local import LocalExplanation, Term
from gnb.inspection.rows import get_row
from tests.support.samples import make_count_dataset, make_estimator_cases, make_mixed_dataset

CASES = make_estimator_cases() | {"tuned": (gnb.TunedNaiveBayes(), *make_mixed_dataset())}
for_each_estimator = pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)
X_MIXED, Y_MIXED = make_mixed_dataset()
MIXED = gnb.NaiveBayes().fit(X_MIXED, Y_MIXED)


@for_each_estimator
def test_reasons_are_the_largest_terms_of_the_one_row_explanation(model, X, y):
    model = clone(model).fit(X, y)
    reasons, frame = model.explain(X).get_top_reasons(3), model.select_features(X)
    for index in range(25):
        local = LocalExplanation(model, get_row(frame, index))
        terms = local.compute_contributions(local.ranked_classes[1])
        terms = sorted((x for x in terms[1:] if x.log_odds >= 0.005), key=lambda x: -x.log_odds)
        for text, term in zip(reasons.iloc[index], terms, strict=False):
            subject, number = re.fullmatch(r"(.*) \(\+(.*)\)", text).groups()
            assert float(number) == pytest.approx(term.log_odds, abs=0.0501)
            tied = [x for x in terms if x.log_odds == pytest.approx(term.log_odds)]
            assert any(
                str(x.feature) in subject
                and (x.term is not Term.TOKEN or f"“{x.value}”" in subject)
                for x in tied
            )
        assert not any(reasons.iloc[index, max(len(terms), 1) :])


def test_reason_names_the_value_and_keeps_the_index():
    X = pd.DataFrame({"Sex": ["female"] * 6 + ["male"] * 6}, index=list("abcdefghijkl"))
    model = gnb.NaiveBayes().fit(X, [1] * 6 + [0] * 6)
    assert model.get_top_reasons(X, 1)["reason 1"]["a"] == f"Sex = female (+{np.log(7):.1f})"
    assert model.set_params(alpha=0).fit(X, [1] * 6 + [0] * 6).get_top_reasons(X, 1).iat[0, 0] == (
        "Sex = female (+∞)"
    )


def test_prior_or_rule_is_the_reason_where_no_value_is():
    X, y = [[1], [2], [3], [8]], list("aaab")
    assert gnb.NaiveBayes().fit(X, y).get_top_reasons([[None]], 1).iat[0, 0] == "the prior (+1.1)"
    model = gnb.ThresholdedNaiveBayes(log_odds_threshold=-4).fit(X, y)
    assert model.get_top_reasons([[None]], 1).iat[0, 0] == "the decision rule (+4.0)"


def test_reasons_do_not_depend_on_chunks_or_sparsity():
    expected = MIXED.get_top_reasons(X_MIXED).to_numpy()
    assert (MIXED.get_top_reasons(pd.concat([X_MIXED] * 300)).to_numpy()[-120:] == expected).all()
    X, y = make_count_dataset()
    model = gnb.MultinomialNaiveBayes().fit(X, y)
    assert model.get_top_reasons(sparse.csr_array(X)).equals(model.get_top_reasons(X))


@pytest.mark.parametrize("n_reasons", [-1, 21, 1.5])
def test_invalid_reason_count_raises(n_reasons):
    with pytest.raises(InputError, match="n_reasons"):
        MIXED.get_top_reasons(X_MIXED, n_reasons)


def test_explanation_survives_a_refit_and_a_change_of_its_rows():
    X, y = make_count_dataset()
    model = gnb.GaussianNaiveBayes().fit(X, y)
    explanation, expected = model.explain(X), model.get_top_reasons(X)
    X += 5
    model.fit(X, y[::-1])
    assert explanation.get_top_reasons().equals(expected)


@for_each_estimator
def test_frame_sums_to_joint_log_proba(model, X, y):
    model = clone(model).fit(X, y)
    frame = model.explain(X).to_frame()
    assert frame.columns.tolist() == model.classes_.tolist()
    assert_allclose(frame.groupby("row").sum(), model.predict_joint_log_proba(X))


def test_parameter_table_matches_counts_and_moments():
    table = MIXED.get_parameter_table().set_index(["feature", "class"]).sort_index()
    yes = X_MIXED[Y_MIXED == "yes"]
    size, colors = (
        table.loc[[("size", "yes")]].iloc[0],
        table.loc[[("colour", "yes")]].set_index("value"),
    )
    assert_allclose([size["mean"], size["std"]], [yes["size"].mean(), yes["size"].std(ddof=0)])
    n_red = (yes["colour"] == "red").sum()
    assert colors["count"]["red"] == n_red
    assert_allclose(colors["probability"]["red"], (n_red + 1) / (yes["colour"].count() + 2))
    assert_allclose(table.loc[[("note", "yes")]]["probability"].sum(), 1)


@for_each_estimator
def test_parameter_table_and_displays_cover_every_feature(model, X, y):
    model = clone(model).fit(X, y)
    assert set(model.get_parameter_table()["feature"]) == set(model.features_)
    assert (
        model._repr_html_().count("<table") == model.explain(X)._repr_html_().count("<table") == 2
    )


def test_displays_escape_names():
    X = pd.DataFrame({"<img src=x>": ["<b>", "<i>"]})
    model = gnb.NaiveBayes().fit(X, ["<script>", "b"])
    for html in (model._repr_mimebundle_()["text/html"], model.explain(X)._repr_html_()):
        assert "&lt;script&gt;" in html and not re.search("<(script|img|b>|i>)", html)
    assert "NaiveBayes" in gnb.NaiveBayes()._repr_html_()


@pytest.mark.parametrize("row_type", [dict, pd.Series])
@pytest.mark.parametrize("color", ["red", "blue"])
def test_predict_single_takes_a_partial_row(row_type, color):
    expected = MIXED.predict([[None, None, color, None]])[0]
    assert MIXED.predict_single(row_type({"colour": color})) == expected


def test_predict_single_rejects_a_misspelled_feature_but_not_an_extra_one():
    with pytest.raises(InputError, match="color"):
        MIXED.predict_single({"color": "red"})
    assert MIXED.predict_single(X_MIXED.assign(id=7).iloc[0]) == MIXED.predict(X_MIXED)[0]
