"""Type aliases for the arguments of the estimators, and for their validated forms."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

# An `X` argument. Polars and Arrow tables match `ArrayLike`.
type MatrixLike = (
    ArrayLike | Sequence[Sequence[object]] | pd.DataFrame | sparse.sparray | sparse.spmatrix
)
# A `y` argument.
type LabelsLike = ArrayLike | Sequence[Hashable] | pd.Series | pd.Categorical
# The values of one feature, with None or NaN for missing.
type ValuesLike = np.ndarray | Sequence[object] | pd.Series

# Mappings are invariant in their key type, so `Hashable` would reject a `dict[str, float]`.
type ByLabel[T] = Mapping[Any, T]
type Priors = str | Sequence[float] | np.ndarray | ByLabel[float] | pd.Series | None
type LikelihoodNames = ByLabel[str] | str | None

type Matrix = np.ndarray | pd.DataFrame | sparse.csr_array
type NumericMatrix = np.ndarray | sparse.csr_array
type Indexer = slice | np.ndarray
type FeatureNames = Sequence[Hashable]
