import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnb.data import read_table


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "   ", ", ", ":", "::", "~", "，"])
def test_separator_is_detected(read_content, lines, assert_matches_reference, separator):
    assert_matches_reference(read_content([line.replace(",", separator) for line in lines]))


@pytest.mark.parametrize("separator", ["@", "<>", "§", " ", "\t"])
def test_separator_can_be_set(read_content, lines, assert_matches_reference, separator):
    table = read_content([line.replace(",", separator) for line in lines], separator=separator)
    assert_matches_reference(table)
    assert table.separator == separator


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n"])
def test_line_endings(read_content, lines, assert_matches_reference, ending):
    assert_matches_reference(read_content(ending.join(lines)))


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "decimal": ","},
        {"decimal": ","},
        {"quoting": csv.QUOTE_ALL},
        {"quoting": csv.QUOTE_ALL, "quotechar": "'"},
    ],
)
def test_export_options(read_content, reference_frame, assert_matches_reference, options):
    assert_matches_reference(read_content(reference_frame.to_csv(index=False, **options)))


def test_separator_directive(read_content, reference_frame, assert_matches_reference):
    text = reference_frame.to_csv(index=False, sep=";", decimal=",")
    assert_matches_reference(read_content("\ufeffsep=;\r\n" + text))


def test_markdown_table(read_content, lines, assert_matches_reference):
    rows = [f"| {line.replace(',', ' | ')} |" for line in lines]
    assert_matches_reference(read_content([rows[0], "|---|---|---|---|", *rows[1:]]))


@pytest.mark.parametrize(
    ("rewrite", "code"),
    [
        (lambda line: f'"{line}"', "embedded_rows"),
        (lambda line: f"{line};;", "trailing_semicolons"),
        (lambda line: ",".join(f'="{cell}"' for cell in line.split(",")), "text_formulas"),
        (lambda line: f'"{line}";' if "red" in line else f"{line};", "quoted_rows"),
        (lambda line: f"[{line}],", "bracketed_rows"),
        (lambda line: ", ".join(f'"{cell}"' for cell in line.split(",")), None),
    ],
)
def test_wrappers_are_removed(read_content, lines, assert_matches_reference, rewrite, code):
    assert_matches_reference(read_content(list(map(rewrite, lines))), code)


def test_aligned_columns_may_contain_spaces(read_content):
    rows = ["3.5        Red Sea   a", "4.25       Baltic    b"] * 3
    table = read_content(["body mass  sea       kind", *rows])
    assert table.frame.iloc[0].to_dict() == {"body mass": 3.5, "sea": "Red Sea", "kind": "a"}


@pytest.mark.parametrize("first", ["clear", "clear, dry", 'a \\"b\\"'])
def test_r_write_table(read_content, first):
    cells = [f'"{first}" "calm" "no"', '"rain" "strong" "no"', '"rain" "calm" "yes"'] * 3
    table = read_content(['"sky" "wind" "sail"', *(f'"{i}" {x}' for i, x in enumerate(cells, 1))])
    assert (table.features, table.target) == (["sky", "wind"], "sail")
    assert table.frame["sky"][0] == first.replace("\\", "")


def test_unquoted_names_with_spaces_raise(read_content, lines, get_error_code):
    rows = ["body length mass color kind", *(line.replace(",", " ") for line in lines[1:])]
    assert get_error_code(read_content, rows) == "header_too_long"


@given(st.lists(st.text('ab ,;"\n', min_size=1).map("x{}y".format), min_size=1, max_size=6))
def test_quoted_cells_round_trip(cells):
    frame = pd.DataFrame({"x": [0.5] * 20, "note": (cells * 20)[:20], "class": ["a", "b"] * 10})
    table = read_table(frame.to_csv(index=False).encode())
    data = table.to_dataset(roles={"note": "text"})
    assert data.features["note"].to_list() == frame["note"].to_list()


@pytest.mark.parametrize("note", ['a, "b" {}', "line {}\n" + "x,y\n" * 30, '{}\r\n"\r\n'])
def test_quoted_cells_round_trip_in_a_large_file(note, get_codes):
    notes = [f"start {note.format(index)} end".ljust(200, "z") for index in range(50_000)]
    frame = pd.DataFrame({"x": 0.5, "note": notes, "class": ["a", "b"] * 25_000})
    table = read_table(frame.to_csv(index=False).encode())
    assert table.to_dataset(roles={"note": "text"}).features["note"].to_list() == notes
    assert ("multiline_cells" in get_codes(table)) == ("\n" in note)


def test_unclosed_quote_late_in_a_large_file_merges_no_rows(get_codes):
    rows = [f'{index}.5,"red, {index % 7}",{"ab"[index % 2]}' for index in range(200_000)]
    rows[190_000] = '1.5,"red,a'
    table = read_table("\n".join(["x,color,class", *rows]).encode())
    assert len(table.frame) == len(rows)
    assert "unbalanced_quotes" in get_codes(table)


def test_unclosed_quote_merges_no_rows(read_content, lines, get_codes):
    table = read_content([*lines[:5], '1,2,"red,cat', *lines[5:], '3,4,"blue",dog'])
    assert table.frame["length"][[4, 31]].to_list() == [1, 3]
    assert "unbalanced_quotes" in get_codes(table)


def test_quotes_in_tab_separated_messages_are_text(read_content):
    messages = ['"Come at six, he said', "See you there then", 'It is 5" wide, I think'] * 5
    table = read_content([f"{'ab'[i % 2]}\t{text} {i}" for i, text in enumerate(messages)])
    assert table.frame["column 2"].to_list() == [f"{x} {i}" for i, x in enumerate(messages)]


def test_commas_in_unquoted_sentences_are_punctuation(read_content, get_codes):
    reviews = ["good, cheap, and quick to come", "not what I had hoped for"] * 5
    table = read_content(["text,label", *(f"{x},{'ab'[i % 2]}" for i, x in enumerate(reviews))])
    assert table.frame["text"].to_list() == reviews
    assert "separator_as_punctuation" in get_codes(table)


@pytest.mark.parametrize("cells", [["Hi, Ann", "Yes", "Well, no, not now"], ["1,5", "2,25", "3,5"]])
def test_one_column_is_not_split(read_content, cells):
    assert read_content(["entry", *cells]).frame.shape == (3, 1)


@pytest.mark.parametrize(
    "last_rows",
    [
        ["00731,2,red,cat"],
        ["", ",,,", "12345,2,red,cat"],
        [",9000000000,Total,"],
        ["Source: the zoo"],
        ["code,mass,color,kind", "12345,2,red,cat"],
        ["12345,?,red,cat"],
        ["12345,about 4,red,cat"],
        ['12345,2,"red,cat', '12345,2,"blue",dog'],
        ['12345,2,"red\nand blue",cat'],
        ["12345,2,red,cat,more"],
        ["12345,2,grün,cat"],
    ],
)
def test_result_is_independent_of_file_size(read_content, lines, get_codes, last_rows):
    rows = [f"{10_000 + 350 * i},{line.partition(',')[2]}" for i, line in enumerate(lines[1:])]
    small, large = (
        read_content(["Report", "code,mass,color,kind", *rows * repeats, *last_rows])
        for repeats in (20, 8_000)
    )
    tails = [table.frame.tail(40).reset_index(drop=True) for table in (small, large)]
    pd.testing.assert_frame_equal(*tails)
    assert small.roles == large.roles
    assert set(get_codes(small)) ^ set(get_codes(large)) <= {"target_leakage"}
    assert len(large.frame) - len(small.frame) == 30 * (8_000 - 20)
    if last_rows[0].startswith("00731"):
        assert large.frame["code"].iloc[-1] == "00731"
