import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import gnb
from gnb.data import DataError
from gnb.persistence import serialize_model
from tests.support.app import (
    VIEWS,
    click_button,
    commit_live_value,
    get_confusion_matrix,
    get_headline,
    get_link,
    get_metrics,
    get_numbers,
    get_text,
    get_widget,
    open_page,
    run_app,
    set_widget,
    start_app,
    unescape_markdown,
    upload_file,
)
from tests.support.experiments import make_experiment
from tests.support.samples import make_mixed_dataset


def make_file(frame, name="own.csv", **csv_options):
    return name, frame.to_csv(index=False, **csv_options).encode()


def make_mixed_frame():
    X, y = make_mixed_dataset()
    return X.assign(ward=[f"w{index // 2 % 12}" for index in X.index], outcome=y)


MIXED_FILE = make_file(make_mixed_frame())


def compute_confusion(file, read_options=None, **dataset_options):
    dataset = gnb.read_table(file[1], **(read_options or {})).to_dataset(**dataset_options)
    return make_experiment(dataset).confusion.tolist()


def test_upload_stays_out_of_link_on_every_page():
    app = start_app(file=MIXED_FILE)
    assert get_confusion_matrix(app) == compute_confusion(MIXED_FILE)
    set_widget(app, "multiselect", "Features switched off", ["size"])
    commit_live_value(open_page(app, "classify"), "row-form", {"wait": 2.5})
    for page in VIEWS:
        choices = {"playground": {"scene": "separated"}, "learn": {"lesson": "Current data"}}
        assert get_link(open_page(app, page)) == {"data": "Your file"} | choices.get(page, {})
    assert "own.csv" in get_headline(app) and "120" in get_numbers(get_headline(app))


def test_upload_is_invisible_to_other_visitor():
    start_app(file=MIXED_FILE)
    app = start_app(data="Your file")
    assert "41 of 45" in get_headline(app) and app.main.info


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"PK\x03\x04 not a workbook",
        b"x,class\n" + b"".join(b"%d.5,a\n" % n for n in range(30)),
    ],
)
def test_bad_file_shows_its_error_and_keeps_previous_data(content):
    with pytest.raises(DataError) as caught:
        gnb.read_table(content, name="bad.csv").to_dataset()
    app = upload_file(start_app(file=MIXED_FILE), ("bad.csv", content))
    assert str(caught.value) in unescape_markdown(app.error[0].value)
    assert get_confusion_matrix(app) == compute_confusion(MIXED_FILE)
    app.file_uploader(key="file").clear()
    assert not run_app(app).error
    assert get_confusion_matrix(app) == compute_confusion(MIXED_FILE)


def test_removed_file_stays_until_forgotten():
    app = start_app(file=MIXED_FILE)
    app.file_uploader(key="file").clear()
    assert "of 36" in get_headline(run_app(app))
    assert "41 of 45" in get_headline(click_button(app, "Forget own.csv"))
    assert "41 of 45" in get_headline(set_widget(app, "selectbox", "Data", "Your file"))


def test_target_and_group_are_selectable():
    category = make_mixed_frame().select_dtypes("category").columns[0]
    app = set_widget(start_app("data", MIXED_FILE), "selectbox", "Class column", category)
    open_page(set_widget(app, "selectbox", "Group column", "ward"), "overview")
    assert get_confusion_matrix(app) == compute_confusion(MIXED_FILE, target=category, group="ward")


def test_column_change_keeps_excluded_features_and_priors():
    app = set_widget(
        start_app("data", MIXED_FILE), "multiselect", "Features switched off", ["size"]
    )
    set_widget(set_widget(app, "selectbox", "Priors", "Typed"), "number_input", "yes", 0.9)
    set_widget(app, "selectbox", "Group column", "ward")
    assert get_widget(app, "multiselect", "Features switched off").value == ["size"]
    assert get_widget(app, "number_input", "yes").value == 0.9


def test_typed_priors_never_pass_to_other_classes():
    app = set_widget(start_app("data", MIXED_FILE), "selectbox", "Priors", "Typed")
    set_widget(app, "number_input", "no", 0.9)
    set_widget(app, "selectbox", "Class column", "ward")
    assert get_widget(app, "selectbox", "Priors").value == "From data"
    assert (
        get_widget(set_widget(app, "selectbox", "Priors", "Typed"), "number_input", "w0").value
        < 0.1
    )


def test_continuous_target_is_rejected_and_correctable():
    app = set_widget(start_app("data", MIXED_FILE), "selectbox", "Class column", "size")
    assert "size" in app.error[0].value
    assert get_confusion_matrix(open_page(app, "overview")) == compute_confusion(MIXED_FILE)
    assert not set_widget(open_page(app, "data"), "selectbox", "Class column", "outcome").error


def test_guessed_target_has_picker_beside_score():
    assert not start_app(file=MIXED_FILE).main.selectbox
    app = start_app(file=make_file(make_mixed_frame().rename(columns={"outcome": "q7"})))
    assert app.main.selectbox[0].value == "q7"


def test_missing_codes_can_be_undone():
    frame = load_iris(as_frame=True).frame
    frame.iloc[::10, 2] = -999
    app = start_app(file=(file := make_file(frame)))
    assert "-999" in get_text(app.main)
    assert get_confusion_matrix(app) == compute_confusion(file)
    undone = compute_confusion(file, {"missing_values": []})
    assert get_confusion_matrix(click_button(app, "Undo")) == undone != compute_confusion(file)


def test_entity_column_groups_by_default():
    rng = np.random.default_rng(0)
    patients = np.arange(1_000) // 25
    frame = pd.DataFrame(rng.normal(size=(40, 20))[patients] + 0.3 * rng.normal(size=(1_000, 20)))
    frame = frame.add_prefix("x").assign(patient_id=patients, diagnosis=patients % 2)
    app = start_app(file=make_file(frame))
    assert "patient_id" in get_text(app.main)
    grouped, ungrouped = get_metrics(app)[0], get_metrics(click_button(app, "Undo"))[0]
    assert float(grouped[:-1]) < 70 < float(ungrouped[:-1])


def test_encoding_is_selectable():
    content = "x,класс\n1.5,да\n2.5,да\n5.5,нет\n6.5,нет\n".encode("cp1251")
    app = start_app("data", ("ru.csv", content), show="File and notes")
    assert "класс" not in get_headline(set_widget(app, "selectbox", "Encoding", "cp1252"))
    assert "класс" in get_headline(set_widget(app, "selectbox", "Encoding", "cp1251"))


def test_empty_sheet_allows_another_sheet():
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        for name, frame in ("all", make_mixed_frame()), ("some", make_mixed_frame()[:40]):
            frame.to_excel(writer, sheet_name=name, index=False)
        pd.DataFrame().to_excel(writer, sheet_name="empty")
    app = start_app("data", ("book.xlsx", workbook.getvalue()), show="File and notes")
    assert set_widget(app, "selectbox", "Sheet", "empty").error
    assert "40" in get_numbers(get_headline(set_widget(app, "selectbox", "Sheet", "some")))


def test_leakage_warning_stands_beside_score():
    frame = make_mixed_frame()
    frame.insert(0, "leak", np.where(frame["outcome"] == "yes", "p", "q"))
    assert '"leak"' in start_app(file=make_file(frame)).main.warning[0].value


def test_one_changed_cell_in_large_file_changes_result():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 9)).round(3)).add_prefix("x")
    frame["class"] = np.where(frame["x0"] > 0, "a", "b")
    app = start_app(file=make_file(frame))
    before = get_confusion_matrix(app)
    frame.iloc[gnb.split_rows(frame["class"]).train[12_345], 0] = 123456.7
    assert get_confusion_matrix(upload_file(app, make_file(frame))) != before


def test_sidebar_file_is_classified_on_request():
    app = start_app("classify", MIXED_FILE, classify="Whole file")
    assert not app.dataframe
    assert len(set_widget(app, "toggle", "Use own.csv", True).dataframe[0].value) == 120


def test_whole_file_is_classified_and_kept_across_pages():
    rows = b"Petal Width (cm),id,petal length (cm)\n0.2,a,1.4\n2.2,b,5.8\n25,c,58\n"
    app = upload_file(start_app("classify", classify="Whole file"), ("new.csv", rows), "rows-file")
    assert "sepal length (cm) and sepal width (cm)" in app.main.warning[0].value
    preview = open_page(open_page(app, "data"), "classify").dataframe[0].value
    assert preview.iloc[:, 2].tolist() == ["setosa", "virginica", "virginica"]
    assert preview.iloc[:, 6].tolist() == [False, False, True]


def test_second_file_uses_training_conventions():
    rows = [f"{20 + n % 9 + 35 * (n % 2)}.000;{n % 7},5;{'ab'[n % 2]}" for n in range(40)]
    training = "train.csv", "\n".join(["income;score;class", *rows]).encode()
    app = start_app("classify", training, classify="Whole file")
    upload_file(app, ("new.csv", b"income;score\n55.000;3\n21.000;3\n"), "rows-file")
    assert app.dataframe[0].value.iloc[:, 2].tolist() == ["b", "a"]
    set_widget(app, "selectbox", "Decimal mark", "Point (1.5)")
    assert app.dataframe[0].value.iloc[:, 5].tolist() == [True, True]


def test_overlong_cell_is_reported():
    frame = make_mixed_frame()[:5].assign(remark=["x" * 34_000, "a", "b", "c", "d"])
    app = start_app("classify", MIXED_FILE, classify="Whole file")
    assert "32,767" in upload_file(app, make_file(frame), "rows-file").main.warning[0].value


def test_saved_model_classifies_and_damaged_one_is_rejected():
    saved = serialize_model(gnb.NaiveBayes().fit(*make_mixed_dataset()))
    app = upload_file(start_app("classify", classify="Whole file"), ("m.json", saved), "model-file")
    assert len(upload_file(app, MIXED_FILE, "rows-file").dataframe[0].value) == 120
    upload_file(app, ("m.json", saved[:-9]), "model-file")
    assert app.main.warning and not app.dataframe
