"""The recipe in docs/library.md for a file that is too large to read at once."""

import pandas as pd
from numpy.testing import assert_allclose
from sklearn.base import clone

import gnb
from tests.support.documentation import run_documented_example
from tests.support.samples import make_mixed_dataset


def test_batch_recipe_equals_one_fit(tmp_path, monkeypatch):
    X, y = make_mixed_dataset(3_000)
    X = X.rename(columns={"size": "age", "colour": "city", "note": "comment"})
    X = X[["age", "city", "comment"]].astype({"city": "str"})
    # More than one batch. The first has one class only, and categories that look like numbers.
    first = X[y == "no"].assign(city="007", label="no")
    table = pd.concat([first] * 67 + [X.assign(label=y), X[:1].assign(label=None)])
    monkeypatch.chdir(tmp_path)
    table.to_csv("large.csv", index=False)
    run_documented_example("library.md", "Training in batches")
    model, labeled = gnb.load("model.json"), table[:-1]
    expected = clone(model).fit(labeled[X.columns], labeled["label"])
    assert model.get_distribution("city").categories == ["007", "blue", "red"]
    assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=1e-9)
