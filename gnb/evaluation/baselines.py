"""Other algorithms to compare with, each behind the preprocessing that it needs."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from gnb.feature_types import FeatureType
from gnb.tokenization import tokenize_text

_MAX_SVD_COMPONENTS = 100


class Baseline(Enum):
    GAUSSIAN_NB = auto()
    LOGISTIC_REGRESSION = auto()
    SUPPORT_VECTOR_MACHINE = auto()
    NEAREST_NEIGHBORS = auto()
    LINEAR_DISCRIMINANT = auto()
    RANDOM_FOREST = auto()


_NEEDS_DENSE_INPUT = {Baseline.GAUSSIAN_NB, Baseline.LINEAR_DISCRIMINANT}


def build_baseline_models(feature_types: Sequence[FeatureType]) -> dict[Baseline, Pipeline]:
    """Return unfitted pipelines that impute and scale numbers, and vectorize the other columns."""
    inverse_penalty = 10 if FeatureType.TEXT in feature_types else 1
    classifiers = {
        Baseline.GAUSSIAN_NB: GaussianNB(),
        Baseline.LOGISTIC_REGRESSION: LogisticRegression(C=inverse_penalty, max_iter=1_000),
        Baseline.SUPPORT_VECTOR_MACHINE: SVC(),
        Baseline.NEAREST_NEIGHBORS: KNeighborsClassifier(),
        Baseline.LINEAR_DISCRIMINANT: LinearDiscriminantAnalysis(),
        Baseline.RANDOM_FOREST: RandomForestClassifier(random_state=0),
    }
    return {
        key: make_pipeline(_build_preprocessor(feature_types, key in _NEEDS_DENSE_INPUT), model)
        for key, model in classifiers.items()
    }


def _build_preprocessor(feature_types: Sequence[FeatureType], is_dense: bool) -> ColumnTransformer:
    def find_columns(requested: FeatureType) -> list[int]:
        return [index for index, actual in enumerate(feature_types) if actual is requested]

    scaler = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    encoder = OneHotEncoder(handle_unknown="ignore", max_categories=100, sparse_output=False)
    transformers = [
        ("numbers", scaler, find_columns(FeatureType.NUMBER)),
        ("categories", encoder, find_columns(FeatureType.CATEGORY)),
    ]
    for index in find_columns(FeatureType.TEXT):
        steps = [FunctionTransformer(_extract_texts), TfidfVectorizer(analyzer=tokenize_text)]
        if is_dense:
            steps.append(_BoundedTruncatedSVD(random_state=0))
        transformers.append((f"text {index}", make_pipeline(*steps), [index]))
    return ColumnTransformer(transformers, sparse_threshold=0 if is_dense else 0.3)


def _extract_texts(X: pd.DataFrame) -> pd.Series:
    return X.iloc[:, 0].fillna("")


class _BoundedTruncatedSVD(TruncatedSVD):
    """Takes no more components than the shape of the input allows."""

    def fit_transform(self, X: sparse.csr_array, y: object = None) -> np.ndarray:
        self.set_params(n_components=min(_MAX_SVD_COMPONENTS, *X.shape))
        return np.asarray(super().fit_transform(X))
