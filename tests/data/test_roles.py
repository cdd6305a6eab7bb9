import numpy as np
import pandas as pd
import pytest

from gnb import NaiveBayes

ROWS = range(30)
AMOUNTS = [120, 85, 430, 77, 910, 56, 240, 333, 18, 602]


def make_lines(header, first_cells):
    return [header, *(f"{x},{20 + i * 7 % 30},{'ab'[i % 2]}" for i, x in enumerate(first_cells))]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("PetId", [x * 37 % 101 for x in ROWS], "identifier"),
        ("NIM", [2_010_511_000 + x * 7_919 % 997 for x in ROWS], "identifier"),
        ("Matrikel", [4_100_000_007 + x * 104_729_113 for x in ROWS], "identifier"),
        ("n", [x + 1 for x in ROWS], "row_number"),
        ("owner name", [f"Ann Lee the {x}th" for x in ROWS], "high_cardinality"),
        ("chip", [f"X{x}-{x * 7}" for x in ROWS], "high_cardinality"),
        ("seen", [20240101 + x * 3 % 28 for x in ROWS], "date"),
        ("Birth date", [45_000 + x * x for x in ROWS], "date"),
        ("zoo", ["Berlin", "berlin "], "constant"),
        ("legs", [4, None], "constant"),
        ("spare", [None, "NA"], "empty"),
        ("remark", ["was asleep all day", *[None] * 14, "did not eat all day"], "sparse_text"),
    ],
)
def test_ignored_columns(read_with_columns, get_codes, name, cells, reason):
    table = read_with_columns(**{name: cells})
    assert table.features == ["length", "mass", "color"]
    assert table.ignore_reasons[name].code == reason
    assert "columns_ignored" in get_codes(table)


@pytest.mark.parametrize(
    "template",
    [
        *["{}.03.2024", "2025/03/{:02} 4:00:11 PM GMT+7", "March {}, 2025", "{} Maret 2025"],
        *["{} de marzo de 2025", "{} марта 2025 г.", "Mon Mar {} 10:00:00 UTC 2025", "{}-Mar-25"],
        *[
            "March {}, 2025 at 4:00 PM",
            "2025年3月{}日 下午4:00",
            "2025. 3. {}. 오후 4:00:11",
            "{} Mar",
        ],
    ],
)
def test_dates_are_ignored(read_with_columns, template):
    table = read_with_columns(seen=[template.format(day % 28 + 1) for day in ROWS])
    assert table.ignore_reasons["seen"].code == "date"


@pytest.mark.parametrize(
    ("name", "cells", "feature_type"),
    [
        ("income", [45_000 + x * x for x in ROWS], "number"),
        ("turnover", [1_200_000_000 + x * 37_000_000 for x in ROWS], "number"),
        ("pay", [31_000, 45_500, 52_000, 61_250, 78_000], "number"),
        ("built", [1987, 1992, 2003, 2011, 2016], "number"),
        ("lipid", [x * 0.37 for x in ROWS], "number"),
        ("shelter id", [3, 7, 9], "category"),
        ("tame", ["t", "f", "f"], "category"),
        ("tame", [0, 1, 1], "category"),
        ("tame", [0.5, 2.5, None], "category"),
        ("zip_code", [1010, 8050, 4000], "category"),
        ("area", [10_001, 94_103, 60_614, 73_301, 30_302, 98_117], "category"),
        ("story", [f"found near house {x} in the rain" for x in ROWS], "text"),
    ],
)
def test_feature_columns(read_with_columns, name, cells, feature_type):
    assert read_with_columns(**{name: cells}).to_dataset("kind").feature_types[name] == feature_type


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("AmountPaid", AMOUNTS),
        ("uric_acid", sorted(AMOUNTS)),
        ("Glycemic index", AMOUNTS),
        ("hours", range(1, 11)),
        ("rooms", range(3, 15)),
        ("hour", [*range(24)] * 3),
        ("jam", [*range(24)] * 8),
        ("doy", [*range(1, 366)] * 3),
    ],
)
def test_measurements_are_no_ids(read_content, name, cells):
    assert read_content(make_lines(f"{name},x,class", cells)).features == [name, "x"]


@pytest.mark.parametrize("cells", [sorted(AMOUNTS), [100 * x for x in AMOUNTS]])
def test_first_column_without_header_is_kept(read_content, cells):
    assert len(read_content(make_lines("", cells)).features) == 2


def test_one_hot_integers_equal_booleans(read_content):
    rng = np.random.default_rng(0)
    frame = pd.get_dummies(pd.Series(rng.choice(list("pqrs"), 200))).assign(
        label=rng.choice(2, 200)
    )
    probabilities = []
    for content in (frame, frame.astype(int)):
        data = read_content(content).to_dataset()
        model = NaiveBayes(data.likelihoods).fit(data.features, data.labels)
        probabilities.append(model.predict_proba(data.features))
    np.testing.assert_allclose(*probabilities)


def test_short_strings_are_text_if_nothing_else_is_left(read_content, reference_frame):
    table = read_content(reference_frame[["kind"]].assign(name=[f"Rex{x}" for x in ROWS]))
    assert table.to_dataset().feature_types == {"name": "text"}


def test_two_word_reviews_are_text(read_content):
    nouns = ["film", "plot", "cast", "music", "story"]
    words = ["good", "great", "nice", "bad", "awful", "poor"]
    rows = [f"{a} {b},{i % 4},{'pn'[i < 3]}" for i, a in enumerate(words) for b in nouns]
    assert read_content(["review,stars,label", *rows]).to_dataset().likelihoods == {
        "review": "text"
    }
