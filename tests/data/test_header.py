import csv

import pytest

ANSWERS = [
    f"{['yes', 'no'][i % 2]},{['low', 'mid', 'high'][i % 3]},{'ab'[i % 5 > 2]}" for i in range(24)
]


@pytest.mark.parametrize(
    "titles",
    [
        ["Pets of 2024", "Exported: 2024-01-02, by Ann", ""],
        ["Pets of 2024,,,", ",,,"],
        ["Author,Ann", "Rows,30"],
        ["Size,,Other,"],
        [f"# setting {number}, unchanged" for number in range(60)],
        [f"setting {number},on" for number in range(45)],
    ],
)
def test_rows_above_the_header_are_skipped(read_content, lines, assert_matches_reference, titles):
    assert_matches_reference(read_content([*titles, *lines]), "rows_above_skipped")


@pytest.mark.parametrize(
    "rows",
    [
        ["cm,g,,"],
        ["-,$,,"],
        ["(cm),(g),,"],
        ["c,c,d,d", ",,,class"],
        ["How long is it?,How heavy is it?,Which color is it?,What is it?"],
        ["Length of pet,Mass of pet,Color of pet,Pet", ",".join(['"{""ImportId"":""Q1""}"'] * 4)],
    ],
)
def test_rows_below_the_header_are_no_data(read_content, lines, assert_matches_reference, rows):
    assert_matches_reference(read_content([lines[0], *rows, *lines[1:]]), "multirow_header")


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (["Q1,Q2,Q3", "Do you own a pet?,What is your income?,Which plan?"], ["Q1", "Q2", "Q3"]),
        (["Pet?,Income?,Plan?", "Response,Response,Response"], ["Pet?", "Income?", "Plan?"]),
        (["About you,,plan", "pet,income,"], ["pet", "income", "plan"]),
    ],
)
def test_survey_headers(read_content, top, names):
    table = read_content([*top, *ANSWERS])
    assert (list(table.frame), len(table.frame)) == (names, len(ANSWERS))


@pytest.mark.parametrize(
    "top",
    [
        ["Sepal,,Petal,,Species", "length,width,length,width,"],
        ["Sepal,Sepal,Petal,Petal,Species", "length,width,length,width,"],
        ["Sepal,,Petal,,Species", "length,width,length,width,", "cm,cm,cm,cm,"],
        ["Sepal,,Petal,,", "length,width,length,width,Species"],
    ],
)
def test_repeated_subcolumn_names_are_qualified(read_content, top):
    table = read_content([*top, *(f"5.{i},3.{i},1.{i},0.{i},{'ab'[i % 2]}" for i in range(9))])
    assert table.features == ["Sepal length", "Sepal width", "Petal length", "Petal width"]
    assert (table.target, len(table.frame)) == ("Species", 9)


def test_multiple_choice_survey_header(read_content):
    rows = [
        f"{'MF'[i % 2]},{'Cat' * (i % 3 > 0)},{'Dog' * (i % 4 > 1)},{'ab'[i % 5 > 1]}"
        for i in range(20)
    ]
    table = read_content(["Gender,Which do you own?,,Plan", "Response,Cat,Dog,Response", *rows])
    assert (list(table.frame), len(table.frame)) == (["Gender", "Cat", "Dog", "Plan"], 20)


def test_years_as_subcolumn_names(read_content):
    rows = [f"5.{i},3.{i},1.{i},0.{i},{'ab'[i % 2]}" for i in range(9)]
    table = read_content(["Sales,,Costs,,class", "2019,2020,2019,2020,", *rows])
    assert table.features == ["Sales 2019", "Sales 2020", "Costs 2019", "Costs 2020"]


@pytest.mark.parametrize("row", ["maybe,none,a", "maybe,none,c", "yes,I would rather not say,a"])
def test_rare_values_in_the_first_row_are_data(read_content, row):
    assert len(read_content(["pet,income,plan", row, *ANSWERS]).frame) == 25


@pytest.mark.parametrize(
    "top",
    [
        ["sail\tlegs\tflag\tkeeper\tsky", "no yes\td\tcontinuous\tstring\td", "class\t\t\tmeta\t"],
        ["sail\tlegs\tflag\tkeeper\tsky", "d\td\tc\td\td", "c\t\t\ti"],
        ["cD#sail\tD#legs\tC#flag\tmS#keeper\tsky"],
    ],
)
def test_orange_declarations_are_used(read_content, top):
    rows = [
        f"{['no', 'yes'][i % 2]}\t{i % 3}\t{i % 5 // 3}\tk{i % 4}\t{'xy'[i // 6]}"
        for i in range(12)
    ]
    table = read_content([*top, *rows])
    data = table.to_dataset()
    assert (data.target, data.class_names, table.is_target_guessed) == (
        "sail",
        ["no", "yes"],
        False,
    )
    assert data.feature_types == {"legs": "category", "flag": "number", "sky": "category"}


def test_saved_row_names(read_content, reference_frame, assert_matches_reference):
    named = reference_frame.rename(index="pet{}".format)
    for text in (
        reference_frame.to_csv(),
        reference_frame.reset_index(names="Unnamed: 0").to_csv(),
        named.to_csv(quoting=csv.QUOTE_NONNUMERIC),
        named.to_csv(sep=" ", index_label=False),
    ):
        assert_matches_reference(table := read_content(text))
        assert {reason.code for reason in table.ignore_reasons.values()} == {"saved_index"}


def test_numpy_comment_header(read_content, lines, assert_matches_reference):
    assert_matches_reference(read_content("# " + "\n".join(lines).replace(",", " ")))


def test_file_without_header(read_content, lines):
    table = read_content(lines[1:])
    assert (len(table.frame), table.has_header, table.target) == (30, False, "column 4")


@pytest.mark.parametrize("template", ["{0}\t{1}\tthis is what message {1} has to say", "{1}岁,{0}"])
def test_first_data_row_is_no_header(read_content, template):
    assert len(read_content([template.format("ab"[i % 3 == 1], i) for i in range(9)]).frame) == 9


@pytest.mark.parametrize("header", ["0,1,2,3", "2019,2020,color,kind"])
def test_numbers_as_names(read_content, lines, header):
    assert list(read_content([header, *lines[1:]]).frame) == header.split(",")


def test_header_can_be_set(read_content, lines):
    assert len(read_content(lines, header=False).frame) == 31
    assert len(read_content(lines[1:], header=True).frame) == 29


def test_ambiguous_header_is_reported(read_content, get_codes):
    rows = [
        "red,small,apple",
        *["yellow,long,banana"] * 2,
        "green,round,apple",
        "green,long,banana",
    ]
    assert "ambiguous_header" in get_codes(read_content(rows))


def test_header_without_a_name_for_the_class(read_content):
    table = read_content(["h,w", "180,80,M", "175,77,M", "160,55,F", "165,59,F"])
    assert (table.features, table.frame["h"][0]) == (["h", "w"], 180)


def test_names_become_unique(read_content, lines, get_codes):
    table = read_content(["size,size,,size (2)", *lines[1:]])
    assert list(table.frame) == ["size", "size (3)", "column 3", "size (2)"]
    assert {"duplicate_names", "unnamed_columns"} <= set(get_codes(table))
