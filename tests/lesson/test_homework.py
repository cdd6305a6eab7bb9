from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import gnb
from gnb.data import DataError, Role
from gnb.i18n import list_languages, use_language
from gnb.lesson import builtin, working
from gnb.lesson.edits import TableEdits, format_edits, parse_edits
from gnb.lesson.pasted import MAX_PASTED_CHARACTERS, read_pasted_table
from gnb.lesson.table import EditedTable, LessonTable
from tests.support.homework import BINARY_TABLE, use_han_words, work_table

NUMBERS = "x,class\n0,a\n2,a\n4,b\n6,b\n2,?"


def get_products(example):
    return dict(zip(example.class_names, np.exp(example.joint_log_proba), strict=True))


def format_rows(rows, class_index=0):
    return [(row.label, row.format_cell(class_index)) for row in rows]


@pytest.mark.parametrize("separator", ["\t", ",", " ", ";"])
@pytest.mark.parametrize("start", [0, 1], ids=["header", "no header"])
def test_binary_table_is_counted(separator, start):
    text = "\n".join(BINARY_TABLE.replace("\t", separator).splitlines()[start:])
    assert get_products(work_table(text, alpha=0)) == pytest.approx({"+": 0.192, "-": 0.12})


def test_uploaded_question_row_is_classified():
    file = gnb.read_table(BINARY_TABLE.replace("+", "1").replace("-", "-1").encode())
    example = work_table(LessonTable.from_dataset(file.to_dataset(), file.frame), alpha=0)
    assert get_products(example) == pytest.approx({"1": 0.192, "-1": 0.12})


def test_column_switches_to_number():
    table = EditedTable(read_pasted_table(BINARY_TABLE), TableEdits().set_role(0, Role.NUMBER))
    expected = 0.5 * norm.pdf(1, 0.6, np.std([0, 0, 1, 1, 1])) * 0.8 * 0.8
    assert get_products(work_table(table, alpha=0))["+"] == pytest.approx(expected)


def test_column_switches_to_category():
    table = EditedTable(read_pasted_table(NUMBERS), TableEdits().set_role(0, Role.CATEGORY))
    assert get_products(work_table(table)) == pytest.approx({"a": 1 / 6, "b": 1 / 12})


@pytest.mark.parametrize(("ddof", "expected"), [(0, 0.982), (1, 0.881)])
def test_variance_divisor(ddof, expected):
    assert work_table(NUMBERS, ddof=ddof).explanation.proba[0] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [(1, "(8+1)/(17+2) = 0.4737"), (0.5, "(8+0.5)/(17+0.5×2) = 0.4722"), (0, "8/17 = 0.4706")],
)
def test_smoothed_prior(alpha, expected):
    text = "color,class\n" + "red,a\n" * 8 + "blue,b\n" * 9
    example = work_table(text, alpha=alpha, smooths_prior=True)
    assert working.build_prior_row(example).format_cell(0) == expected


@pytest.mark.parametrize(
    "text",
    [
        "x,y,class\n1,7,a\n2,7,a\n3,7,b\n4,7,b\n10,28,?",
        "x,y,class\n1,1,a\n2,2,a\n3,1,b\n2,3,b\n1,2,a\n3,3,b\n-999,999,b\n,,?",
        "x,y,class\n1,1,a\n2,2,a\n3,1,b\n2,3,b\n1,2,a\n\n9,9,?",
        "x,y,class\nu,1,a\nv,2,a\nu,1,b\nv,3,b\nu,2,a\ntotal,9,b\nv,2,?",
    ],
)
def test_every_pasted_row_and_column_is_kept(text):
    table = read_pasted_table(text)
    expected = [line.split(",") for line in text.splitlines()[1:] if line]
    assert table.get_cells(table.frame.index) == expected
    assert Role.IGNORE not in table.roles


@pytest.mark.parametrize("header", ["id", "编号", "No."])
def test_row_numbers_stay_in_table_unused(header):
    rows = [f"{number},{number % 3}.5,{'ab'[number % 2]}" for number in range(1, 9)]
    table = read_pasted_table("\n".join([f"{header},x,class", *rows]))
    assert (table.columns[0], table.roles[:2]) == (header, [Role.IGNORE, Role.NUMBER])


def test_question_mark_selects_first_column_as_class():
    table = read_pasted_table("who;h;w\nm;1,5;u\nm;2,5;v\nf;5,5;u\nf;6,25;v\n？;2;u")
    assert table.target_index == 0
    assert work_table(table).gaussians["h"].mean.tolist() == [5.875, 2]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" ", "empty_file"),
        ("a\nb\nc", "one_pasted_column"),
        ("x,class\n1,a\n2,a\n3,?", "one_class"),
        ("x,class\n" + "1,a\n2,b\n" * 6 + "1,2,a", "long_rows"),
        ("x,class\n1,a\n2,a\n3,b\n4.5,b\n4..5x,b", "invalid_lesson_number"),
        ("x" * (MAX_PASTED_CHARACTERS + 1), "pasted_table_too_long"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_table_names_cause(text, code):
    with pytest.raises(DataError) as raised:
        work_table(text)
    assert raised.value.code == code


def test_edits_change_training_rows_and_question():
    base = read_pasted_table(NUMBERS)
    added = {(6, 0): "10", (6, 1): "B", (7, 0): "99", (8, 0): "5", (8, 1): "?"}
    table = EditedTable(base, TableEdits().set_cells({(0, 0): "1", **added}).delete_rows([2]))
    example = work_table(table)
    assert example.gaussians["x"].mean.tolist() == [1.5, 8]
    assert (table.question_rows, example.explanation.row) == ([4, 8], {"x": 5})
    assert replace(table, edits=replace(table.edits, question_row=4)).build_question() == {"x": 2}


def test_editing_question_keeps_training_signature():
    table = EditedTable(read_pasted_table(NUMBERS))
    assert replace(table, edits=table.edit_question(0, "3")).training_signature == (
        table.training_signature
    )
    for cell in [(0, 0), (4, 1)]:
        edited = replace(table, edits=table.edits.set_cells({cell: "3"}))
        assert edited.training_signature != table.training_signature


def test_deleted_question_is_added_again():
    table = EditedTable(read_pasted_table(NUMBERS), TableEdits().delete_rows([4]))
    assert work_table(table).explanation.proba.tolist() == [0.5, 0.5]
    assert replace(table, edits=table.edit_question(0, "3")).build_question() == {"x": 3}


INDICES = st.integers(0, 8)
EDITS = st.builds(
    TableEdits,
    st.dictionaries(st.tuples(INDICES, INDICES), st.sampled_from(["", "?", "a", "3", '"好"'])),
    st.frozensets(st.integers(10, 12)),
    st.dictionaries(INDICES, st.sampled_from(Role)),
    st.none() | INDICES,
    st.none() | INDICES,
)


@given(EDITS)
def test_edits_survive_link(edits):
    assert parse_edits(format_edits(edits)) == edits


@pytest.mark.parametrize(
    "text", ["", "{}", '[["cell",-1,0,"a"]]', '[["role",0,"x"]]', '[["cell",0,0,"\\ud800"]]']
)
def test_invalid_edits_raise_value_error(text):
    with pytest.raises(ValueError):
        parse_edits(text)


def test_every_conditional_probability_and_factor_is_listed():
    example = work_table("x,same,class\nu,k,a\nv,k,a\nu,k,a\nw,k,b\nu,k,?", alpha=0)
    assert format_rows(working.build_parameter_rows(example))[:3] == [
        ("x = u", "2/3 = 0.6667"),
        ("x = v", "1/3 = 0.3333"),
        ("x = w", "0/3 = 0"),
    ]
    cells = [cell for _, cell in format_rows(working.build_answer_rows(example))]
    assert cells == ["3/4 = 0.75", "2/3 = 0.6667", "3/3 = 1", "0.5", "1"]


def test_smoothing_removes_zero_probability():
    table = builtin.build_commute_template().build_table()
    assert get_products(work_table(table, alpha=0)) == pytest.approx({"bike": 0, "bus": 0.0125})
    assert get_products(work_table(table)) == pytest.approx({"bike": 3 / 80, "bus": 2 / 105})


def test_message_example_has_one_token_per_word_in_any_script():
    template, expected = builtin.build_message_template(), [3 / 5 * 6 / 13**3, 2 / 5 * 16 / 12**3]
    assert sorted(get_products(work_table(template.build_table())).values()) == pytest.approx(
        expected
    )
    with use_han_words():
        example, question = work_table(template.build_table()), template.rows[-1][0]
        words = template.translate_cell(question)
        assert not words.isascii() and template.restore_cell(words) == question
    assert {factor.value for factor in example.factors} == set(words.split())
    assert sorted(get_products(example).values()) == pytest.approx(expected)


@pytest.mark.parametrize("language", list_languages())
@pytest.mark.parametrize("build", [builtin.build_commute_template, builtin.build_message_template])
def test_translation_keeps_builtin_products(build, language):
    expected = sorted(get_products(work_table(build().build_table())).values())
    with use_language(language):
        assert sorted(get_products(work_table(build().build_table())).values()) == (
            pytest.approx(expected)
        )


def test_unspaced_question_is_split_into_listed_words():
    text = "文本,类别\n免费 中奖 点击,垃圾\n今天 开会,正常\n中奖 中奖,垃圾\n免费中奖又中奖,?"
    factors = work_table(text).factors
    assert {factor.value: factor.exponent for factor in factors} == {"免费": 1, "中奖": 2}
