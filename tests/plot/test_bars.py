import pandas as pd
from numpy.testing import assert_allclose

import gnb

NAMES = ["Married-civ-spouse", "Married-spouse-absent", "Never-married"]


def test_long_category_names_are_whole_on_horizontal_bars():
    X = pd.DataFrame({"status": [NAMES[0], *NAMES], "sex": list("ffmm")})
    model = gnb.CategoricalNaiveBayes(alpha=0).fit(X, list("aabb"))
    figure = gnb.plot.plot_distributions(model)
    assert [trace.orientation for trace in figure.data] == ["h", "h", "v", "v"]
    assert list(figure.layout.yaxis.ticktext) == NAMES
    assert_allclose([trace.x for trace in figure.data[:2]], [[1, 0, 0], [0, 0.5, 0.5]])
