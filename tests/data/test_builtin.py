import subprocess
import sys
from pathlib import Path

import pytest

from gnb.data import load_builtin, needs_download


@pytest.mark.parametrize(
    ("name", "shape", "class_count"),
    [
        ("Iris", (150, 4), 3),
        ("Wine", (178, 13), 3),
        ("Breast cancer", (569, 30), 2),
        ("Digits", (1_797, 64), 10),
        ("Fifteen flowers", (15, 4), 3),
        ("Palmer penguins", (344, 6), 3),
    ],
)
def test_bundled_datasets(name, shape, class_count):
    data = load_builtin(name)
    assert not needs_download(name)
    assert (data.name, data.features.shape, len(data.class_names)) == (name, shape, class_count)
    assert data.class_names == sorted(data.class_names)
    assert list(data.features.index) == list(range(1, len(data) + 1))
    assert data.groups is None
    assert data.description and data.credit
    assert data.image_shape == ((8, 8) if name == "Digits" else None)


def test_labels_match_their_rows():
    assert list(load_builtin("Breast cancer").labels).count("malignant") == 212


def test_penguins_have_categories_and_missing_values():
    data = load_builtin("Palmer penguins")
    assert [name for name, x in data.feature_types.items() if x == "category"] == ["island", "sex"]
    assert data.features.isna().sum().to_list() == [2, 2, 2, 2, 0, 11]


def test_unknown_name_raises(get_error_code):
    assert get_error_code(load_builtin, "Irish") == "unknown_dataset"


def test_loading_iris_imports_no_file_parser():
    code = "import sys, gnb.data; gnb.data.load_builtin('Iris'); print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "gnb.data" in loaded
    assert not {"arff", "chardet", "clevercsv", "pooch", "python_calamine", "requests"} & set(
        loaded
    )
