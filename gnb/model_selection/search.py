"""The search for likelihoods, smoothing and weights, by log loss within the training samples."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from gnb.model import LIKELIHOODS, LabelsLike, Likelihood, MatrixLike, NaiveBayes
from gnb.model.aliases import FeatureNames, LikelihoodNames, Priors
from gnb.model.likelihoods.base import Hyperparameters
from gnb.model.parallel import limit_blas_threads
from gnb.model.statistics import TrainingData
from gnb.model.validation import to_matrix
from gnb.model_selection.calibration import ValidationLoss, fit_inverse_temperature, fit_weights
from gnb.model_selection.groups import Groups
from gnb.model_selection.search_folds import Candidate, SearchFolds

# In a mix, a feature takes the alternative likelihood only if its loss is this much lower.
_MIN_GAIN_STANDARD_ERRORS = 1.5
# An alternative likelihood is not tried if it would have more parameters than this.
_MAX_ALTERNATIVE_PARAMETERS = 1 << 25

type _Selection = tuple[Candidate, ...]


@dataclass
class _FeatureGroup:
    """Features with the same candidates. Each block of them has one entry in `selection`."""

    features: FeatureNames
    block_size: int
    evidence: dict[Candidate, np.ndarray]
    selection: _Selection

    def stack_evidence(self, selection: _Selection) -> np.ndarray:
        """Return the evidence of `selection`, of shape (n_blocks, n_classes, n_samples)."""
        if len(set(selection)) == 1:
            return self.evidence[selection[0]]
        return np.stack([self.evidence[each][block] for block, each in enumerate(selection)])

    def propose_selections(
        self, loss: ValidationLoss, other_evidence: np.ndarray | float
    ) -> list[_Selection]:
        """Return each likelihood at its best smoothing, and the better of the two per block."""
        losses = {
            each: fit_inverse_temperature(loss, other_evidence + terms.sum(0, dtype=np.float64))[1]
            for each, terms in self.evidence.items()
        }
        best = [
            min((each for each in losses if each.likelihood_class is cls), key=losses.__getitem__)
            for cls in dict.fromkeys(each.likelihood_class for each in losses)
        ]
        selections = [(each,) * len(self.selection) for each in best]
        if len(best) == 2:
            default_losses, alternative_losses = (
                np.array([loss.compute_loss(block)[0] for block in self.evidence[each]])
                for each in best
            )
            gain = default_losses - alternative_losses
            standard_error = gain.std(axis=1) / np.sqrt(gain.shape[1])
            is_significant = gain.mean(axis=1) > _MIN_GAIN_STANDARD_ERRORS * standard_error
            if is_significant.any() and not is_significant.all():
                selections.append(tuple(best[index] for index in is_significant.astype(int)))
        return selections


@limit_blas_threads()
def search_hyperparameters(
    X: MatrixLike, y: LabelsLike, likelihoods: LikelihoodNames, priors: Priors, groups: Groups
) -> NaiveBayes:
    """Return an unfitted model with the best settings. The given `likelihoods` are kept."""
    matrix = to_matrix(X)
    data = NaiveBayes(likelihoods, priors=priors)._encode_training_data(matrix, y)
    search_folds = SearchFolds(data, groups)
    if not search_folds.folds:
        names = dict(data.schema.likelihood_by_feature)
        return NaiveBayes(names, priors=priors, weights=dict.fromkeys(names, 1.0))
    feature_groups = []
    for likelihood, candidates in _iter_candidates(data, likelihoods):
        evidence = search_folds.compute_evidence(likelihood, matrix, candidates)
        selection = (candidates[0],) * len(evidence[candidates[0]])
        block_size = search_folds.get_block_size(likelihood)
        feature_groups.append(
            _FeatureGroup(likelihood.feature_names, block_size, evidence, selection)
        )
    _, inverse_temperature, weights = _optimize_selections(
        feature_groups, search_folds.build_loss()
    )
    return _build_recipe(feature_groups, inverse_temperature, weights, priors)


def _iter_candidates(
    data: TrainingData, given: LikelihoodNames
) -> Iterator[tuple[Likelihood, list[Candidate]]]:
    """Split each likelihood into its inferred and its given features, with their candidates."""
    for likelihood in data.likelihoods:
        is_given = [
            isinstance(given, str) or name in (given or {}) for name in likelihood.feature_names
        ]
        for is_fixed in sorted(set(is_given)):
            indices = [index for index, value in enumerate(is_given) if value == is_fixed]
            classes = [type(likelihood)]
            if not is_fixed and likelihood.tuning_alternative:
                alternative = LIKELIHOODS[likelihood.tuning_alternative]
                n_parameters = alternative.parameter_count * len(indices) * len(data.classes)
                classes += [alternative] * (n_parameters <= _MAX_ALTERNATIVE_PARAMETERS)
            candidates = [Candidate(cls, each) for cls in classes for each in cls.tuning_candidates]
            yield likelihood.select_features(indices), candidates


class _Calibration(NamedTuple):
    objective: float
    inverse_temperature: float
    weights: np.ndarray


def _optimize_selections(groups: list[_FeatureGroup], loss: ValidationLoss) -> _Calibration:
    """Set each group's selection in turn, with the others fixed. Return the final calibration."""

    @cache
    def fit_calibration(selections: tuple[_Selection, ...]) -> _Calibration:
        pairs = zip(groups, selections, strict=True)
        evidence = np.concatenate([group.stack_evidence(selection) for group, selection in pairs])
        inverse_temperature, _ = fit_inverse_temperature(loss, evidence.sum(0, dtype=np.float64))
        weights, objective = fit_weights(loss, evidence, inverse_temperature)
        return _Calibration(objective, inverse_temperature, weights)

    for group in groups:
        others = (each.stack_evidence(each.selection) for each in groups if each is not group)
        proposals = group.propose_selections(loss, sum(terms.sum(axis=0) for terms in others))
        group.selection = proposals[0]
        # A single proposal needs no comparison, and calibration is the slowest step.
        if len(proposals) > 1:
            objectives = [
                fit_calibration(
                    tuple(proposal if each is group else each.selection for each in groups)
                ).objective
                for proposal in proposals
            ]
            group.selection = proposals[int(np.argmin(objectives))]
    return fit_calibration(tuple(group.selection for group in groups))


def _build_recipe(
    groups: list[_FeatureGroup], inverse_temperature: float, weights: np.ndarray, priors: Priors
) -> NaiveBayes:
    candidates: dict[Hashable, Candidate] = {}
    weight_by_feature: dict[Hashable, float] = {}
    first_block = 0
    for group in groups:
        for index, feature in enumerate(group.features):
            block = index // group.block_size
            candidates[feature] = group.selection[block]
            weight_by_feature[feature] = round(float(weights[first_block + block]), 3)
        first_block += len(group.selection)

    def collect_values(parameter: str) -> dict[Hashable, float]:
        """Return the values that are a feature's smoothing, or differ from the default."""
        return {
            feature: getattr(settings, parameter)
            for feature, (cls, settings) in candidates.items()
            if parameter == cls.smoothing_parameter
            or getattr(settings, parameter) != getattr(Hyperparameters, parameter)
        }

    return NaiveBayes(
        {feature: each.likelihood_class.name for feature, each in candidates.items()},
        collect_values("alpha"),
        priors=priors,
        var_smoothing=collect_values("var_smoothing"),
        bandwidth=collect_values("bandwidth"),
        weights=weight_by_feature,
        temperature=float(f"{1 / inverse_temperature:.3g}"),
    )
