"""The naive Bayes sum: the log prior plus one weighted log likelihood per feature, per class."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gnb.errors import InputError
from gnb.model.aliases import Priors
from gnb.model.distributions import FeatureDistribution
from gnb.model.likelihoods.base import FittedLikelihood, Likelihood
from gnb.model.parallel import TASK_ELEMENTS, RowIndexable, iter_row_slices, map_in_threads
from gnb.model.priors import compute_class_prior
from gnb.model.statistics import EncodedFeatures, SufficientStatistics, TrainingData

# A joint log probability of greater magnitude has lost digits that class differences need.
MAX_PRECISE_SCORE = 1e6
_MAX_EVIDENCE_TERMS = 1 << 28
_SCORE_CHUNK_ELEMENTS = 1 << 16
_MIN_TASK_ROWS = 512

# Writes a result for (n_classes, n_samples) scores, whose maximum per sample is 0, to an array.
type _ScoreWriter = Callable[[np.ndarray, np.ndarray], object]


def write_proba(scores: np.ndarray, out: np.ndarray) -> None:
    """Write the softmax of `scores` (n_classes, n_samples), whose column maxima are 0."""
    np.exp(scores, out=scores)
    np.multiply(scores, 1 / scores.sum(axis=0), out=out)


def write_log_proba(scores: np.ndarray, out: np.ndarray) -> None:
    """Write the log softmax of `scores` (n_classes, n_samples), whose column maxima are 0."""
    # log1p keeps the log probability of a nearly certain class distinct from 0.
    n_ties = (scores == 0).sum(axis=0) - 1
    remainder = (np.exp(scores) * (scores != 0)).sum(axis=0)
    np.subtract(scores, np.log1p(n_ties + remainder), out=out)


@dataclass(frozen=True, eq=False)
class Predictor:
    """Statistics with smoothing and priors applied. Parameters are estimated on first use."""

    likelihoods: Sequence[Likelihood]
    statistics: SufficientStatistics
    classes: np.ndarray
    priors: Priors

    @classmethod
    def from_data(
        cls, data: TrainingData, statistics: SufficientStatistics | None = None
    ) -> Predictor:
        """Build the predictor of `statistics`, which default to those of all of `data`."""
        statistics = statistics or data.compute_statistics()
        return cls(data.likelihoods, statistics, data.classes, data.priors)

    @cached_property
    def class_prior(self) -> np.ndarray:
        return compute_class_prior(self.priors, self.classes, self.statistics.class_count)

    @cached_property
    def log_prior(self) -> np.ndarray:
        """The prior term of the sum, which is 0 if no likelihood uses a prior."""
        prior = self.class_prior
        if self.priors is None and not any(each.uses_prior for each in self.likelihoods):
            prior = np.sign(prior)
        with np.errstate(divide="ignore"):
            return np.log(prior)

    @cached_property
    def fitted_likelihoods(self) -> list[FittedLikelihood]:
        pairs = zip(self.likelihoods, self.statistics.by_likelihood, strict=True)
        return [likelihood.estimate_parameters(statistics) for likelihood, statistics in pairs]

    @cached_property
    def n_features(self) -> int:
        return sum(len(likelihood.feature_indices) for likelihood in self.likelihoods)

    @cached_property
    def _location_by_feature(self) -> dict[int, tuple[FittedLikelihood, int]]:
        return {
            feature_index: (fitted, index)
            for fitted in self.fitted_likelihoods
            for index, feature_index in enumerate(fitted.likelihood.feature_indices)
        }

    def get_distribution(self, feature_index: int) -> FeatureDistribution:
        """Return the view of one feature."""
        fitted, index = self._location_by_feature[feature_index]
        return fitted.get_distribution(index)

    def pair_features(self, X: EncodedFeatures) -> Iterator[tuple[FittedLikelihood, RowIndexable]]:
        """Yield each fitted likelihood with its part of `X`."""
        return zip(self.fitted_likelihoods, X.matrices, strict=True)

    def align_features(self, X: EncodedFeatures) -> EncodedFeatures:
        """Translate `X` to the vocabularies of the fitted likelihoods."""
        matrices = (fitted.align_features(matrix) for fitted, matrix in self.pair_features(X))
        return EncodedFeatures(tuple(matrices), X.n_samples)

    def iter_chunks(
        self, X: EncodedFeatures, n_terms: int = 1
    ) -> Iterator[tuple[slice, EncodedFeatures]]:
        """Yield aligned chunks of `X`, sized for `n_terms` results per sample and class."""
        aligned = self.align_features(X)
        row_size = len(self.classes) * n_terms
        for rows in iter_row_slices(X.n_samples, row_size, _SCORE_CHUNK_ELEMENTS):
            yield rows, aligned[rows]

    def _add_terms(self, log_likelihoods: list[np.ndarray]) -> np.ndarray:
        scores = log_likelihoods[0]
        for log_likelihood in log_likelihoods[1:]:
            scores += log_likelihood
        scores += self.log_prior[:, None]
        return scores

    def _compute_scores(self, chunk: EncodedFeatures) -> np.ndarray:
        pairs = self.pair_features(chunk)
        return self._add_terms([fitted.compute_log_likelihood(X) for fitted, X in pairs])

    def compute_relative_scores(self, chunk: EncodedFeatures) -> np.ndarray:
        """Return (n_classes, n_samples) scores, shifted so that each sample's maximum is 0."""
        with np.errstate(invalid="ignore", over="ignore"):
            scores = self._compute_scores(chunk)
            maximum = scores.max(axis=0)
            if not np.abs(maximum).max() < MAX_PRECISE_SCORE:
                imprecise = (~(np.abs(maximum) < MAX_PRECISE_SCORE)).nonzero()[0]
                terms = [
                    np.nan_to_num(fitted.compute_relative_log_likelihood(X)).clip(-1e305, 1e305)
                    for fitted, X in self.pair_features(chunk[imprecise])
                ]
                scores[:, imprecise] = self._add_terms([term - term.max(axis=0) for term in terms])
                maximum = scores.max(axis=0)
        scores -= maximum
        return scores

    def _fill_result(
        self, result: np.ndarray, X: EncodedFeatures, write: _ScoreWriter
    ) -> np.ndarray:
        aligned, n_classes = self.align_features(X), len(self.classes)

        def fill_rows(rows: slice) -> None:
            write(self.compute_relative_scores(aligned[rows]), result[..., rows])

        task_rows = max(TASK_ELEMENTS * X.n_samples // max(aligned.size, 1), _MIN_TASK_ROWS)
        tasks = iter_row_slices(X.n_samples, 1, min(task_rows, _SCORE_CHUNK_ELEMENTS // n_classes))
        map_in_threads(fill_rows, tasks, aligned.size + n_classes * X.n_samples)
        return result.T

    def predict_proba(self, X: EncodedFeatures, log: bool = False) -> np.ndarray:
        """Return probabilities, or their logarithms, of shape (n_samples, n_classes)."""
        result = np.empty((len(self.classes), X.n_samples))
        return self._fill_result(result, X, write_log_proba if log else write_proba)

    def predict_class_indices(
        self, X: EncodedFeatures, offsets: np.ndarray | None = None
    ) -> np.ndarray:
        """Return each sample's class with the greatest log probability plus its offset."""

        def write_indices(scores: np.ndarray, out: np.ndarray) -> None:
            if offsets is not None:
                scores += offsets[:, None]
            scores.argmax(axis=0, out=out)

        return self._fill_result(np.empty(X.n_samples, dtype=np.intp), X, write_indices)

    def predict_joint_log_proba(self, X: EncodedFeatures) -> np.ndarray:
        """Return the unnormalized sums, of shape (n_samples, n_classes)."""
        result = np.empty((len(self.classes), X.n_samples))
        for rows, chunk in self.iter_chunks(X):
            with np.errstate(invalid="ignore"):
                scores = self._compute_scores(chunk)
            # Where the fast sum is imprecise, add the same terms that an explanation holds.
            magnitude = np.abs(scores[self.class_prior > 0]).max(axis=0)
            imprecise = (~(magnitude < MAX_PRECISE_SCORE)).nonzero()[0]
            for subset in iter_row_slices(len(imprecise), len(self.classes) * self.n_features):
                terms = self._compute_terms(chunk[imprecise[subset]], weighted=True)
                scores[:, imprecise[subset]] = (terms.sum(axis=1) + self.log_prior).T
            result[:, rows] = scores
        return result.T

    def _compute_terms(self, chunk: EncodedFeatures, weighted: bool) -> np.ndarray:
        terms = np.empty((chunk.n_samples, self.n_features, len(self.classes)))
        for fitted, X in self.pair_features(chunk):
            values = fitted.compute_feature_log_likelihood(X)
            # A slice assigns much faster than a list of indices.
            indices = fitted.likelihood.feature_indices if self.likelihoods[1:] else slice(None)
            terms[:, indices] = values * fitted.weights[:, None] if weighted else values
        return terms

    def compute_evidence(self, X: EncodedFeatures, weighted: bool = True) -> np.ndarray:
        """Return the terms of the sum, of shape (n_samples, n_features, n_classes)."""
        shape = (X.n_samples, self.n_features, len(self.classes))
        if np.prod(shape) > _MAX_EVIDENCE_TERMS:
            raise InputError(
                f"Explaining {shape[0]:,} rows, {shape[1]:,} features and {shape[2]} classes takes "
                f"more than {_MAX_EVIDENCE_TERMS:,} terms. Explain fewer rows at a time."
            )
        evidence = np.empty(shape)
        for rows, chunk in self.iter_chunks(X, self.n_features):
            evidence[rows] = self._compute_terms(chunk, weighted)
        return evidence
