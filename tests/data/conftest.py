import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gnb.data import DataError, read_aligned_table, read_table


def encode_content(content):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    if isinstance(content, list):
        content = "\n".join(content) + "\n"
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def reference_frame():
    """A clean table: two measurements, a category and a class."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "length": rng.normal(5, 1, 30).round(2),
            "mass": rng.normal(3_000, 900, 30).round(1),
            "color": rng.choice(["red", "green", "blue"], 30),
            "kind": rng.choice(["cat", "dog"], 30),
        }
    )


@pytest.fixture
def lines(reference_frame):
    return reference_frame.to_csv(index=False).splitlines()


@pytest.fixture
def reference_rows(reference_frame):
    return [list(reference_frame), *reference_frame.to_numpy().tolist()]


@pytest.fixture
def read_content():
    """Read a frame, a list of lines, text or bytes."""
    return lambda content, **options: read_table(encode_content(content), **options)


@pytest.fixture
def read_with_columns(read_content, reference_frame):
    """Read the reference frame with some columns set to these cells, repeated to its length."""

    def read_with_columns(**columns):
        repeated = {name: (list(cells) * 30)[:30] for name, cells in columns.items()}
        return read_content(reference_frame.assign(**repeated))

    return read_with_columns


@pytest.fixture
def align_content():
    """Read `content` as the file to classify with a model that was trained on `table`."""

    def align_content(table, content, *, use_conventions=True, **options):
        data = table.to_dataset()
        categorical = data.features.select_dtypes("category")
        categories = {name: list(values.cat.categories) for name, values in categorical.items()}
        conventions = table.conventions if use_conventions else None
        content = encode_content(content)
        return read_aligned_table(content, data.feature_types, categories, conventions, **options)

    return align_content


@pytest.fixture
def get_codes():
    return lambda result: [message.code for message in result.messages]


@pytest.fixture
def get_error_code():
    def get_error_code(function, *arguments, **options):
        with pytest.raises(DataError) as raised:
            function(*arguments, **options)
        assert str(raised.value).endswith(".")
        return raised.value.code

    return get_error_code


@pytest.fixture
def assert_matches_reference(reference_frame, get_codes):
    """Assert that a table gives exactly the reference frame, and has a message with `code`."""

    def assert_matches_reference(table, code=None):
        data = table.to_dataset()
        assert len(table.frame) == len(reference_frame)
        assert data.feature_types == {"length": "number", "mass": "number", "color": "category"}
        assert data.features.to_dict("list") == reference_frame.drop(columns="kind").to_dict("list")
        assert (data.target, list(data.labels)) == ("kind", list(reference_frame["kind"]))
        assert all(table.notes)
        assert code is None or code in get_codes(table)

    return assert_matches_reference


@pytest.fixture
def make_xlsx():
    """Make a workbook from rows per sheet. `edit` may change the first sheet."""

    def make_xlsx(edit=None, **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(workbook.worksheets[0])
        workbook.save(file := io.BytesIO())
        return file.getvalue()

    return make_xlsx
