"""Built-in data sets and users' files. `reader.py` lists the steps of reading a file."""

from gnb.data.builtin import BUILTIN_NAMES, load_builtin, needs_download
from gnb.data.conventions import ReadingConventions
from gnb.data.dataset import Dataset, SplitRule
from gnb.data.limits import MAX_BYTES, MAX_CELLS, MAX_CLASSES, MAX_COLUMNS
from gnb.data.roles import Role
from gnb.errors import DataError
from gnb.feature_types import FeatureType
lazy from gnb.data.alignment import AlignedTable, read_aligned_table
lazy from gnb.data.reader import read_table
lazy from gnb.data.readers import ENCODINGS
lazy from gnb.data.table import Table

__all__ = [
    "BUILTIN_NAMES",
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_CLASSES",
    "MAX_COLUMNS",
    "AlignedTable",
    "DataError",
    "Dataset",
    "FeatureType",
    "ReadingConventions",
    "Role",
    "SplitRule",
    "Table",
    "load_builtin",
    "needs_download",
    "read_aligned_table",
    "read_table",
]
