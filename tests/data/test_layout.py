from itertools import zip_longest

import pytest

PEOPLE = [f"{'MF'[i % 2]},{170 + i * 3 % 7},{60 + i * 5 % 9}" for i in range(16)]
WEATHER = [
    f"{['wet', 'dry'][i % 2]},{['calm', 'gusty'][i % 3 > 0]},{['no', 'yes'][i % 5 > 1]}"
    for i in range(8)
]


@pytest.mark.parametrize(
    "footer",
    [
        ["Total,90000,,"],
        ["150,90000,,Total"],
        [",,,", "Mean,3000,,", "Max,5000,,"],
        ["", "(30 rows affected)"],
        ["Source: the zoo, 2020", "Notes: none"],
        [",,,", "color,cat,dog,", "red,5/8,2/6,", "blue,3/8,4/6,"],
        ["", "P(cat),0.57", "P(dog),0.43"],
    ],
)
def test_rows_below_the_table_are_skipped(read_content, lines, assert_matches_reference, footer):
    assert_matches_reference(read_content([*lines, *footer]), "rows_below_skipped")


@pytest.mark.parametrize(
    "workings",
    [
        ["sky,yes,no", "wet,5/8,2/6", "dry,3/8,4/6"],
        ["wet,5/8,2/6", "dry,3/8,4/6", ",,", "calm,1/8,5/6"],
        [",yes,no", "wet,0.6,0.3", "dry,0.4,0.7"],
    ],
)
def test_workings_below_a_categorical_table(read_content, workings):
    table = read_content(["sky,wind,sail", *WEATHER, ",,", *workings])
    assert table.frame.to_csv(index=False, header=False).split() == WEATHER


@pytest.mark.parametrize(
    "side",
    [
        ["P(yes),0.57", "P(no),0.43"],
        [",", "Class,Prior", "M,0.5", "F,0.5"],
        [f"P({index}),0.{index}" for index in range(9)],
        [f"P({index}),0.{index}" for index in range(14)],
    ],
)
@pytest.mark.parametrize("is_padded", [True, False])
def test_side_table_is_skipped(read_content, get_codes, side, is_padded):
    pairs = zip_longest(["sky,wind,sail", *WEATHER], side)
    rows = [f"{a or ',,'},,{b or ','}" if b or is_padded else a for a, b in pairs]
    table = read_content(rows)
    assert table.frame.to_csv(index=False).split() == ["sky,wind,sail", *WEATHER]
    assert "side_table_skipped" in get_codes(table)


def test_spacer_column_splits_no_table(read_content, lines, assert_matches_reference):
    rows = [",,".join(line.rsplit(",", 1)) for line in lines]
    assert_matches_reference(read_content(rows), "empty_columns_skipped")


@pytest.mark.parametrize(
    "template", ["{x}.5,{label}", "{label},this is message number {x}", "{label}x,{label}"]
)
def test_empty_row_between_classes_splits_no_table(read_content, template):
    blocks = [[template.format(x=x, label=label) for x in range(8)] for label in "ab"]
    assert len(read_content(["first,second", *blocks[0], "", *blocks[1]]).frame) == 16


@pytest.mark.parametrize("label", ["", "Jumlah"])
def test_sums_are_recognized_by_value(
    read_content, reference_frame, lines, assert_matches_reference, label
):
    sums = reference_frame[["length", "mass"]].sum()
    table = read_content([*lines, f"{sums['length']:.2f},{sums['mass']:.1f},{label},"])
    assert_matches_reference(table, "rows_below_skipped")


@pytest.mark.parametrize(
    "rows", [["", "Mean,172.5,63.1", "SD,2.1,2.7"], ["Average,172.5,63.1"], ["SD,2.1,2.7"]]
)
def test_statistics_are_no_class(read_content, rows):
    assert read_content(["sex,h,w", *PEOPLE, *rows]).to_dataset().class_names == ["F", "M"]


@pytest.mark.parametrize(
    "rows",
    [
        ["grade,h,w", "Average,171,61", *PEOPLE * 3, "Average,172,63"],
        ["grade,h", "Good,3", "Poor,5", "Good,4", "Average,9"],
        ["name,h,y", "Ann,170,0", "Bob,171,1", "Cy,172,0", "Di,173,1", "Max,174,0"],
        [
            "state,h,w",
            *(f"{['CA', 'TX', 'NY'][i % 3]}{x[1:]}" for i, x in enumerate(PEOPLE)),
            "SD,172,63",
        ],
        [
            "state,h,w",
            *(f"{['CA', 'TX', 'NY'][i % 3]}{x[1:]}" for i, x in enumerate(PEOPLE)),
            "SD,172,",
        ],
    ],
)
def test_row_that_only_resembles_a_summary_is_kept(read_content, rows):
    assert len(read_content(rows).frame) == len(rows) - 1


def test_subtotals_are_skipped(read_content, lines, assert_matches_reference):
    rows = [*lines[:15], ",4,,cat Total", *lines[15:], ",5,,dog Total", ",9,,Grand Total"]
    assert_matches_reference(read_content(rows), "subtotals_skipped")


@pytest.mark.parametrize(
    "row", ["4,5,red,Total loss", "4,,,", ",,red,cat", "900,99999,,", "long,heavy,red,cat"]
)
@pytest.mark.parametrize("index", [15, 31])
def test_unusual_row_is_data(read_content, lines, row, index):
    assert len(read_content([*lines[:index], row, *lines[index:]]).frame) == 31


@pytest.mark.parametrize(
    "row", ["Second batch", "Batch 2,,,", "cm,g,,", "(cm),(g),(name),(class)", "# checked, twice"]
)
def test_interior_title_or_units_are_skipped(read_content, lines, assert_matches_reference, row):
    table = read_content([*lines[:15], row, *lines[15:]])
    assert_matches_reference(table, "interior_rows_skipped")


def test_repeated_header_is_skipped(read_content, lines, assert_matches_reference):
    rows = ["Pets", *lines[:15], "", "\fPets", lines[0].upper(), *lines[15:]]
    assert_matches_reference(read_content(rows), "repeated_header_skipped")


def test_empty_rows_and_columns_and_padding(read_content, lines, assert_matches_reference):
    rows = [f",\xa0{line.replace(',', ' , ')} ," for line in lines]
    table = read_content(["", *rows[:9], ",,,,,", *rows[9:]])
    assert_matches_reference(table, "empty_columns_skipped")


def test_ragged_rows_are_reported(read_content, lines, get_codes):
    table = read_content([*lines[:5], "1,2", "1,2,red,cat,more", *lines[5:]])
    assert (len(table.frame), len(table.to_dataset())) == (31, 30)
    assert get_codes(table)[:2] == ["long_rows", "short_rows"]


def test_unquoted_commas_in_numbers_raise(read_content, lines, get_error_code):
    thousands = ["income,age,class", "45,000,35,a", "52,500,45,a", "9,000,15,b", "8,000,25,b"]
    for rows in ([line.replace(".", ",") for line in lines], thousands):
        assert get_error_code(read_content, rows) == "too_many_fields"
