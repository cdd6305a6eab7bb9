import math
import re
from decimal import Decimal
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from gnb.exercises.exercise import ExerciseKind, ExerciseSize, ExerciseSpec
from gnb.exercises.generation import generate_exercise
from gnb.exercises.steps import Mistake, Quantity, solve_exercise
from gnb.lesson.edits import TableEdits, format_edits
from gnb.playground.scenes import SCENES
from gnb.ui.options.learn import LessonStep
from tests.support.app import (
    click_button,
    find_first_class,
    get_charts,
    get_headline,
    get_link,
    get_text,
    get_widget,
    open_page,
    run_app,
    set_widget,
    start_app,
    unescape_markdown,
    upload_file,
)
from tests.support.homework import BINARY_TABLE, use_han_words

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
OPERATORS = {ord("−"): "-", ord("×"): "*", ord("²"): "**2", ord("^"): "**"}
BINARY_FILE = "homework.tsv", BINARY_TABLE.encode()


def get_working(app):
    """Return the cells of the working table by the label of their row."""
    grids = [each.value for each in app.dataframe if "label" in each.value]
    rows = (grids[0] if grids else app.table[0].value).map(unescape_markdown).to_numpy()
    return {label: list(cells) for label, *cells in rows}


def get_derivations(app):
    """Return the lines of each class."""
    return [unescape_markdown(cell).split("  \n") for cell in app.table[-1].value.iloc[:, -1]]


def evaluate_expression(expression):
    """Return what a calculator gives for arithmetic as it is written on screen."""
    expression = re.sub(
        "×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda match: "e" + match[1].translate(SUPERSCRIPTS), expression
    )
    expression = re.sub(r"[\d.]+(e[-+]?\d+)?", r"D('\g<0>')", expression.translate(OPERATORS))
    return eval(expression, {"D": Decimal, "exp": Decimal.exp})


def paste_table(app, text):
    app.main.text_area[0].set_value(text)
    return click_button(app, "Use this table")


def test_numbers_match_reference():
    app = start_app("learn", step="Priors")
    assert get_working(app)["Prior"] == ["3/15 = 0.2", "4/15 = 0.2667", "8/15 = 0.5333"]
    setosa = [cells[0] for cells in get_working(click_button(app, "Next")).values()]
    assert setosa == ["5.1333 ± 0.1886", "3.5 ± 0.08165", "1.5667 ± 0.1247", "0.33333 ± 0.1886"]
    sums = get_working(open_page(app, "learn", step="Logs"))["Sum of logs"]
    assert sums == ["-536.752", "-37.556", "-1.416"]
    assert find_first_class(app, ("setosa", "versicolor", "virginica")) == "virginica"
    assert "> 99.9%" in get_headline(app)


@pytest.mark.parametrize(
    "link",
    [
        {},
        {"lesson": "Ten commutes", "alpha": 0.5, "smooth_prior": "true"},
        {"lesson": "Five messages"},
        {"lesson": "Current data", "data": "Palmer penguins", "all": "true"},
    ],
    ids=lambda link: link.get("lesson"),
)
def test_calculator_reproduces_each_line(link):
    app, equations = start_app("learn", **link), []
    for step in ["Priors", "Bell curves", "Densities", "Product", "Normalising"]:
        for table in open_page(app, "learn", step=step).table:
            cells = table.value.iloc[:, -1].map(unescape_markdown)
            lines = [x for cell in cells for x in cell.replace("  \n=", " =").split("  \n")]
            equations += [x.split(", σ")[0].split(" = ")[-2:] for x in lines if " = " in x]
    assert len(equations) >= 15
    for expression, result in equations:
        ratio = evaluate_expression(expression) / evaluate_expression(result)
        assert ratio == pytest.approx(1, rel=Decimal("1e-3")), expression


def test_divisor_n_minus_one():
    app = start_app("learn", step="Distributions", divisor="by n − 1")
    std = np.std([5.0, 5.4, 5.0], ddof=1)
    assert get_derivations(app)[0][-1] == f"σ² = 0.1066667 / 2 = 0.05333333, σ = {std:.7g}"
    assert "{n - 1}" in get_text(app)


def test_step_names_fit_likelihood():
    names = {}
    for lesson in ("Fifteen flowers", "Ten commutes", "Five messages"):
        app = start_app("learn", lesson=lesson, step="Bell curves")
        names[lesson] = get_widget(app, "button_group", "Step").value
        assert get_link(app)["step"] == LessonStep.DISTRIBUTIONS
    assert len(set(names.values())) == 3


def test_link_holds_edits_of_builtin_table():
    app = start_app("learn")
    for each, value in zip(app.main.text_input, ("5.8", "3.0", "4.2", "1.3"), strict=True):
        each.set_value(value)
    assert find_first_class(run_app(app), ("setosa", "versicolor", "virginica")) == "versicolor"
    set_widget(app, "button_group", "petal width", "category")
    assert get_working(start_app("learn", **get_link(app))) == get_working(app)
    assert get_working(app)["petal width = 1.3"][1] == "(2+1)/(4+11) = 0.2"
    assert get_link(click_button(app, "Reset")) == {}


def test_edited_words_mean_the_same_in_another_language():
    english = set_widget(start_app("learn", lesson="Ten commutes"), "selectbox", "sky", "sunny")
    with use_han_words():
        translated = start_app("learn", **get_link(english))
        assert sorted(get_working(translated)["Product"]) == sorted(get_working(english)["Product"])
        sky = next(x for x in translated.main.selectbox if not x.label.isascii() and x.index == 0)
        sky.select_index(1)
        assert "cloudy" in get_link(run_app(translated))["edits"]


def test_edits_too_long_for_link_become_own_table():
    app = set_widget(
        start_app("learn", lesson="Five messages"), "text_input", "message", "cash " * 600
    )
    assert get_link(app) == {"lesson": "Your table"}
    assert "“cash”, 600 times" in get_working(app)


def test_invalid_number_can_be_corrected():
    app = set_widget(start_app("learn"), "text_input", "sepal width", "wide")
    assert '"wide"' in app.main.warning[0].value and not app.table
    assert "virginica" in get_headline(set_widget(app, "text_input", "sepal width", "3"))


@pytest.mark.parametrize("value", ["1e308", "-1e200", "1e-320", "?"])
def test_extreme_question_is_worked(value):
    app = set_widget(start_app("learn"), "text_input", "sepal length", value)
    for step in list(LessonStep)[:-1]:
        assert get_charts(open_page(app, "learn", step=step))
        assert "nan" not in str([each.value.to_numpy() for each in app.table])


def test_edits_outside_table_are_ignored():
    edits = TableEdits({(0, 99): "1"}, frozenset([99]), {}, target_index=99, question_row=3)
    app = start_app("learn", edits=format_edits(edits))
    assert get_working(app) == get_working(start_app("learn"))


def test_pasted_table_is_checked_and_stays_out_of_link():
    app = paste_table(start_app("learn", alpha=0), BINARY_TABLE)
    assert get_working(app)["Product"] == ["0.192", "0.12"]
    assert get_headline(app).startswith("+ wins")
    set_widget(set_widget(app, "selectbox", "B", "1"), "selectbox", "Feature", "C")
    set_widget(app, "button_group", "A", "ignore")
    assert get_working(app)["Product"] == ["0.08", "0.2"]
    assert get_link(app) == {"lesson": "Your table", "alpha": "0"}
    assert get_working(open_page(open_page(app, "data"), "learn"))["Product"] == ["0.08", "0.2"]


def test_unreadable_paste_keeps_table():
    app = paste_table(start_app("learn"), "one\ncolumn\nonly")
    assert app.main.warning and "virginica" in get_headline(app)


def test_lesson_follows_upload_once():
    app = upload_file(start_app("learn", alpha=0, test=95), BINARY_FILE)
    assert get_working(app)["Product"] == ["0.192", "0.12"]
    set_widget(app, "selectbox", "B", "1")
    assert get_link(app).keys() == {"alpha", "test", "data", "lesson"}
    assert "virginica" in get_headline(set_widget(app, "selectbox", "Table", "Fifteen flowers"))


def test_table_too_small_to_split_is_worked():
    app = start_app("learn", ("tiny.csv", b"color,class\nred,a\nblue,b\n"))
    assert get_working(app)["Posterior"] == ["0.6667", "0.3333"]


def test_row_parameter_is_question():
    app = start_app("learn", lesson="Current data", all="true", row="5,3.4,1.5,0.2")
    assert get_headline(app).startswith("setosa")
    assert get_working(app)["Prior"] == ["50/150 = 0.3333"] * 3


def test_sidebar_has_no_split_or_model_controls():
    sidebar = start_app("learn").sidebar
    assert sidebar.file_uploader and not (sidebar.slider or sidebar.select_slider)


def test_smoothing_removes_zero_count():
    app = click_button(start_app("learn", lesson="Ten commutes"), "Set α to 0")
    assert get_working(app)["Product"] == ["0", "0.0125"]
    assert get_headline(click_button(app, "Set α to 1")).startswith("bike")


def test_all_zero_products_have_no_posterior():
    app = paste_table(start_app("learn", alpha=0), "x,y,class\nu,p,a\nv,q,b\nu,p,a\nu,q,?")
    assert get_working(app)["Posterior"] == ["0/0", "0/0"]
    for step in list(LessonStep)[:-1]:
        assert get_charts(open_page(app, "learn", step=step))


def test_all_factors_of_2000_features_and_10_classes_are_reachable():
    header = ",".join([*(f"x{index}" for index in range(2_000)), "class"])
    rows = [",".join([str(index % 7)] * 2_000 + [f"c{index % 10}"]) for index in range(30)]
    app = start_app("learn", ("wide.csv", "\n".join([header, *rows]).encode()))
    for cell in get_working(app)["Product"]:
        assert -math.inf < evaluate_expression(cell).log10() < -400
    labels = set()
    for number in range(1, 6):
        next(x for x in app.pagination if "BAYES" in x.key).set_value(number)
        labels |= get_working(run_app(app)).keys()
    assert labels >= {f"x{index} = 0" for index in range(2_000)}


def test_default_feature_is_not_constant():
    app = start_app("learn", data="Digits", lesson="Current data", step="Likelihoods")
    assert get_widget(app, "selectbox", "Feature").value == "pixel_0_1"


def test_student_link_gives_same_exercise_without_solution():
    choices = {"kind": "Mixed", "size": "Large", "exercise": 9, "laplace": "false"}
    teacher = start_app("learn", learn="Exercises", divisor="by n − 1", **choices)
    student = start_app("learn", **dict(parse_qsl(urlsplit(teacher.code[0].value).query)))
    exercise = generate_exercise(ExerciseSpec(ExerciseKind.MIXED, ExerciseSize.LARGE, 9, 1, False))
    assert student.dataframe[0].value.to_numpy().tolist() == exercise.build_rows()[1:]
    assert len(student.download_button) == 1 < len(teacher.download_button)
    assert not (student.main.number_input or student.info or student.table)


def test_student_is_told_which_step_is_wrong_and_why():
    solution = solve_exercise(generate_exercise(ExerciseSpec()))
    app = start_app("learn", learn="Exercises", student="true")
    index = next(i for i, step in enumerate(solution.steps) if step.key.quantity is Quantity.STD)
    for each, step in zip(app.text_input, solution.steps, strict=True):
        each.set_value(f"{step.expected:.4g}")
    app.text_input[index].set_value(f"{solution.steps[index].expected ** 2:g}")
    assert solution.steps[index].label in get_headline(run_app(app))
    assert get_text(app).count(Mistake.VARIANCE_AS_STD) == 1

    open_page(open_page(app, "data"), "learn")
    app.text_input[index].set_value(f"{solution.steps[index].expected:g}")
    app.main.button_group[-1].set_value(solution.predicted_class)
    assert re.findall(r"\d+", get_headline(run_app(app))) == [str(len(solution.steps) + 1)]


def test_claims_open_every_scene():
    app, scenes = start_app("learn", step="When to use it"), []
    with patch("gnb.ui.views.learn.usage.open_scene", scenes.append):
        for label in [each.label for each in app.button if "play_circle" in each.icon]:
            click_button(app, label)
    assert len(set(scenes)) == 8 and set(scenes) <= SCENES.keys()
