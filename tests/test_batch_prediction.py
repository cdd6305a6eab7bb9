import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.batch_prediction import classify_file
from gnb.data import DataError
from gnb.export.results import build_scored_table
from gnb.export.tables import write_csv
from tests.support.samples import make_mixed_dataset

MODEL = gnb.NaiveBayes().fit(*make_mixed_dataset())


def classify_frame(frame, model=MODEL, **csv_options):
    return classify_file(model, frame.to_csv(index=False, **csv_options).encode(), "rows.csv")


@pytest.mark.parametrize("csv_options", [{}, {"sep": ";", "decimal": ","}])
def test_columns_match_by_name_and_every_row_is_kept(csv_options):
    X, _ = make_mixed_dataset(30, seed=5)
    result = classify_frame(
        X.drop(columns="wait").iloc[:, ::-1].assign(id=range(30)), **csv_options
    )
    assert (result.table.missing_columns, result.table.extra_columns) == (["wait"], ["id"])
    assert_allclose(result.proba, MODEL.predict_proba(X.assign(wait=None)))


def test_download_has_every_cell_as_written():
    written = ["A/5 21171", "12B", "NA", "+491705550100", "1.10", "1E5", "12%", "00731"]
    content = write_csv(
        build_scored_table(classify_frame(make_mixed_dataset(8)[0].assign(ref=written)))
    )
    download = pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)
    assert download["ref"].tolist() == written
    assert download.columns[-4:].tolist() == ["Predicted class", "P(no)", "P(yes)", "Unusual"]


def test_unusual_rows_are_flagged():
    result = classify_frame(make_mixed_dataset(2)[0].assign(size=[0.5, 500]))
    assert result.is_unusual.tolist() == [False, True]


def test_file_column_is_never_overwritten():
    table = build_scored_table(classify_frame(make_mixed_dataset(5)[0].assign(Unusual="mine")))
    assert set(table["Unusual"]) == {"mine"}
    assert table["Unusual (new)"].dtype == bool


def test_unnamed_model_matches_by_position():
    X = np.array([[1, 5], [2, 5], [1, 5], [3, 7], [3, 7], [2, 7]])
    model = gnb.CategoricalNaiveBayes().fit(X, list("aaabbb"))
    result = classify_frame(pd.DataFrame(X, columns=["p", "q"]), model)
    assert_allclose(result.proba, model.predict_proba(X))


def test_unrelated_columns_are_rejected():
    with pytest.raises(DataError) as caught:
        classify_frame(pd.DataFrame({"a": [1.5, 2.5, 3.5], "b": [4.5, 1.5, 0.5]}))
    assert caught.value.code == "no_matching_columns"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_empty_line_among_messages_keeps_its_row(newline):
    X, y = make_mixed_dataset()
    model = gnb.NaiveBayes("text").fit(X[["note"]], y)
    lines = ["win a free prize, now", "see you at home", "", "claim cash; today", "call me later"]
    result = classify_file(model, newline.join([*lines, ""]).encode(), "messages.txt")
    assert result.table.cells.iloc[:, 0].tolist() == lines
