import pytest

from gnb.data import BUILTIN_NAMES
from gnb.evaluation.resampling import cross_validate
from gnb.experiment import Variant
from gnb.inspection.importance import rank_features
from tests.support.app import (
    get_charts,
    get_confusion_matrix,
    get_headline,
    get_live_view,
    get_metrics,
    open_page,
    start_app,
)
from tests.support.experiments import make_experiment

LINKS = [
    *({"data": name} for name in BUILTIN_NAMES),
    {"data": "Palmer penguins", "model": "Tuned", "standardise": "true"},
    {"data": "Iris", "variant": "Kernel density"},
    {"data": "Wine", "variant": "Multinomial"},
    {"data": "Wine", "variant": "Complement"},
    {"data": "Digits", "variant": "Bernoulli"},
    {"data": "Digits", "variant": "Categorical"},
    {"data": "SMS spam", "variant": "TF-IDF"},
    {"data": "SMS spam", "variant": "Bernoulli"},
]
LESSON_STEPS = ["Bayes' rule", "Priors", "Distributions", "Likelihoods", "Product", "Logs"]


def list_views(experiment):
    """Return (page, parameters, the names of all its charts, whether it has a table)."""
    has_pair, is_binary = len(experiment.features) > 1, len(experiment.class_names) == 2
    assumption_charts = {"Correlation within classes", "Q-Q plot"} if has_pair else set()
    views = [
        ("classify", {"why": "Evidence"}, {"Evidence"}, None),
        ("classify", {"why": "Curves"}, {"Marked curves"}, None),
        ("classify", {"why": "What if"}, {"What if"}, None),
        ("classify", {"classify": "Whole file"}, set(), False),
        ("features", {"view": "Curves"}, {"Feature curves"}, False),
        ("features", {"view": "Decision map"}, {"Decision map"} if has_pair else set(), False),
        ("features", {"view": "Ranking"}, set(), True),
        ("features", {"view": "Assumptions"}, assumption_charts, has_pair),
        ("features", {"view": "Parameters"}, set(), True),
        ("evaluate", {"check": "Confidence"}, {"Calibration"}, False),
        ("evaluate", {"check": "Other seeds"}, {"Seeds"}, False),
        ("evaluate", {"check": "Learning curve"}, {"Learning curve"}, False),
        ("evaluate", {"check": "ROC and precision"}, {"ROC and precision-recall curves"}, True),
        ("evaluate", {"check": "Mistakes"}, set(), None),
        ("compare", {"compare": "Smoothing"}, {"Validation curve"}, False),
        *(("learn", {"lesson": "Current data", "step": s}, {"Lesson"}, None) for s in LESSON_STEPS),
        ("learn", {"step": "When to use it"}, set(), None),
        ("data", {"show": "Columns"}, set(), True),
    ]
    threshold = (
        "evaluate",
        {"check": "Threshold"},
        {"Threshold curve", "Confusion matrix at this threshold"},
        True,
    )
    return views + [threshold] * is_binary


@pytest.mark.parametrize("link", LINKS, ids=lambda link: "-".join(link.values()))
def test_each_view_shows_its_own_result(link):
    variant = Variant(link.get("variant", "Automatic"))
    expected = make_experiment(link["data"], variant=variant, is_tuned="model" in link)
    app = start_app(**link)
    assert get_metrics(app)[0] == f"{expected.accuracy:.1%}"
    assert get_confusion_matrix(app) == expected.confusion.tolist()

    row = get_live_view(open_page(app, "classify"), "row-form")["value"]
    assert any(value is not None for value in row.values())
    assert f"{expected.model.predict_single(row)} (" in get_headline(app)

    ranking = rank_features(expected.model, *expected.train)
    table = open_page(app, "features", view="Ranking").dataframe[0].value
    assert table["feature"].tolist() == ranking["feature"].tolist()

    scores = cross_validate(expected.draw_evaluation_sample(), 5).scores
    assert f"{scores['mean']['accuracy']:.1%}" in get_metrics(open_page(app, "evaluate"))[0]

    for page, parameters, charts, has_table in list_views(expected):
        open_page(app, page, **parameters)
        assert set(get_charts(app)) == charts, parameters
        assert has_table in (None, bool(app.dataframe)), parameters
        assert get_headline(app)
