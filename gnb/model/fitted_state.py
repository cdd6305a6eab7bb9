"""What an estimator holds once it is fitted, and how it encodes its input."""

from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from gnb.feature_types import FeatureType
from gnb.model.aliases import LabelsLike, Matrix, MatrixLike, Priors
from gnb.model.decision_rule import DecisionRule
from gnb.model.likelihoods.base import Likelihood
from gnb.model.predictor import Predictor
from gnb.model.priors import validate_priors
from gnb.model.statistics import EncodedFeatures, Schema, TrainingData
from gnb.model.targets import (
    EncodedTargets,
    encode_labels,
    validate_label_count,
    validate_sample_weight,
)
from gnb.model.validation import get_column_names, match_columns, to_matrix

# Up to this many rows, one conversion to objects costs less than pandas' overhead per column.
_MAX_OBJECT_ROWS = 16


class FittedStateEstimator(BaseEstimator):
    """The private half of `BaseNaiveBayes`, which model selection and persistence also call."""

    priors: Priors
    _decision_rule: DecisionRule | None = None
    # A `gnb.persistence.ModelMetadata`, which the model only carries.
    _metadata: object = None

    def _resolve_likelihoods(self, X: Matrix) -> tuple[str, ...]:
        """Return the name of each feature's likelihood."""
        raise NotImplementedError

    def _build_likelihoods(self, schema: Schema) -> Sequence[Likelihood]:
        """Return likelihoods that together own each feature once."""
        raise NotImplementedError

    def _find_unmergeable_folds(self, X: Matrix, folds: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Return the folds without which `X` may get other likelihoods. They need a refit."""
        return []

    def _encode_training_data(
        self,
        X: MatrixLike,
        y: LabelsLike,
        sample_weight: ArrayLike | None = None,
        schema: Schema | None = None,
    ) -> TrainingData:
        """Validate and encode `X` and `y`, without modifying the estimator."""
        validate_priors(self.priors)
        matrix = to_matrix(X)
        if schema is None:
            schema = Schema(get_column_names(matrix), self._resolve_likelihoods(matrix))
        else:
            matrix = self._match_features(matrix)
        classes, y_encoded = encode_labels(y)
        validate_label_count(len(y_encoded), matrix.shape[0])
        weights = validate_sample_weight(sample_weight, len(y_encoded))
        targets = EncodedTargets(y_encoded, len(classes), weights)
        likelihoods = self._build_likelihoods(schema)
        X_encoded = EncodedFeatures.from_matrix(likelihoods, matrix)
        return TrainingData(schema, likelihoods, self.priors, classes, X_encoded, targets)

    def _set_fitted_state(
        self, schema: Schema, predictor: Predictor, is_update: bool = False
    ) -> Self:
        """Unless `is_update`, drop the decision rule and the metadata of the previous fit."""
        if not is_update:
            self._decision_rule = self._metadata = None
        self._schema = schema
        self._predictor = predictor
        self.classes_ = predictor.classes
        self.class_count_ = predictor.statistics.class_count
        self.n_features_in_ = schema.n_features
        self.__dict__.pop("feature_names_in_", None)
        names = schema.column_names
        if names is not None and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _validate_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _get_predictor(self) -> Predictor:
        self._validate_fitted()
        return self._predictor

    def _match_features(self, X: MatrixLike) -> Matrix:
        self._validate_fitted()
        names = self._schema.column_names
        return match_columns(to_matrix(X), names, self.n_features_in_, type(self).__name__)

    def _encode_features(self, X: MatrixLike) -> EncodedFeatures:
        matrix, likelihoods = self._match_features(X), self._predictor.likelihoods
        # One numeric likelihood converts the whole DataFrame at once anyway.
        is_numeric = len(likelihoods) == 1 and likelihoods[0].feature_type == FeatureType.NUMBER
        if not is_numeric and isinstance(matrix, pd.DataFrame) and len(matrix) <= _MAX_OBJECT_ROWS:
            matrix = matrix.to_numpy(dtype=object)
        return EncodedFeatures.from_matrix(likelihoods, matrix)

    @property
    def features_(self) -> list[Hashable]:
        self._validate_fitted()
        return self._schema.feature_list

    @property
    def likelihoods_(self) -> dict[Hashable, str]:
        self._validate_fitted()
        return self._schema.likelihood_by_feature

    @property
    def class_prior_(self) -> np.ndarray:
        return self._get_predictor().class_prior

    @property
    def class_log_prior_(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.class_prior_)

    @property
    def log_prior_(self) -> np.ndarray:
        return self._get_predictor().log_prior

    @property
    def decision_rule_(self) -> DecisionRule | None:
        self._validate_fitted()
        return self._decision_rule

    @property
    def decision_offsets_(self) -> np.ndarray:
        rule = self.decision_rule_
        return np.zeros(len(self.classes_)) if rule is None else rule.get_offsets(self.classes_)

    def _predict_class_indices(self, X: MatrixLike) -> np.ndarray:
        offsets = None if self.decision_rule_ is None else self.decision_offsets_
        return self._predictor.predict_class_indices(self._encode_features(X), offsets)

    def __sklearn_is_fitted__(self) -> bool:
        return "_predictor" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
