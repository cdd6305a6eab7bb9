"""One row's prediction, and the evidence for it."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gnb.feature_types import FeatureType
from gnb.inspection.rows import FeatureValue, Row, build_feature_matrix, to_text
from gnb.model import LIKELIHOODS, BaseNaiveBayes, DiscreteDistribution, TextDistribution

_TIE_TOLERANCE = 1e-9
# Where both classes have zero counts, log odds above this come from the stand-in for log(0).
_MAX_FINITE_LOG_ODDS = 1e3
_MAX_TOP_CONTRIBUTIONS = 3
_TOP_CONTRIBUTION_PROPORTION = 0.7


class Term(Enum):
    PRIOR = auto()
    FEATURE = auto()
    TOKEN = auto()
    ABSENT_TOKENS = auto()


class Contribution(NamedTuple):
    """One term of the natural-log odds. For a token, `value` is the token."""

    term: Term
    log_odds: float
    feature: Hashable = None
    value: FeatureValue = None


class Omission(Enum):
    MISSING = auto()
    UNSEEN_CATEGORY = auto()
    NO_KNOWN_TOKEN = auto()


@dataclass(frozen=True, eq=False)
class LocalExplanation:
    """The prediction of a fitted `model` for one `row`. Classes are indices into `classes_`."""

    model: BaseNaiveBayes
    row: Row

    @cached_property
    def features(self) -> list[Hashable]:
        return self.model.features_

    @cached_property
    def _X(self) -> np.ndarray:
        return build_feature_matrix(self.model, self.row)

    @cached_property
    def log_proba(self) -> np.ndarray:
        return self.model.predict_log_proba(self._X)[0]

    @cached_property
    def proba(self) -> np.ndarray:
        return np.exp(self.log_proba)

    @cached_property
    def evidence(self) -> np.ndarray:
        """Shape (n_features, n_classes)."""
        return self.model.explain(self._X).evidence[0]

    @cached_property
    def is_zero_term(self) -> np.ndarray:
        """Shape (n_features, n_classes): where an unsmoothed count of 0 gives a likelihood of 0."""
        mask = np.zeros(self.evidence.shape, dtype=bool)
        for index, (feature, name) in enumerate(self.model.likelihoods_.items()):
            if LIKELIHOODS[name].smoothing_parameter == "alpha":
                distribution = self.model.get_distribution(feature)
                if distribution.smoothing == 0:
                    mask[index] = distribution.has_zero_probability([self.row.get(feature)])[0]
        return mask

    @cached_property
    def is_impossible(self) -> np.ndarray:
        """Shape (n_classes,): where the prior or a likelihood is exactly 0."""
        return self.is_zero_term.any(axis=0) | (self.model.class_prior_ == 0)

    def is_exact(self, class_index: int) -> bool:
        """Return whether the probability of the class is exactly 0 or exactly 1."""
        n_possible = int((~self.is_impossible).sum())
        return n_possible == 1 or (n_possible > 1 and bool(self.is_impossible[class_index]))

    @cached_property
    def decision_scores(self) -> np.ndarray:
        """`log_proba` plus the offsets of the model's decision rule, if it has one."""
        return self.log_proba + self.model.decision_offsets_

    @property
    def is_overruled(self) -> bool:
        """Whether the decision rule chose a class that is not the single most probable one."""
        if self.model.decision_rule_ is None or len(self.tied_classes) > 1:
            return False
        best_other = np.delete(self.log_proba, self.predicted_class).max(initial=-np.inf)
        return bool(self.log_proba[self.predicted_class] <= best_other + _TIE_TOLERANCE)

    @cached_property
    def ranked_classes(self) -> list[int]:
        """The classes with a positive prior: the predicted one, then the runner-up, and so on."""
        order = np.argsort(-self.decision_scores, kind="stable")
        return order[self.model.class_prior_[order] > 0].tolist()

    @property
    def predicted_class(self) -> int:
        return self.ranked_classes[0]

    def select_reference_class(self, preferred_class: int | None = None) -> int | None:
        """Return `preferred_class` if it can be compared, or else the runner-up, if any."""
        others = self.ranked_classes[1:]
        return preferred_class if preferred_class in others else next(iter(others), None)

    @property
    def tied_classes(self) -> list[int]:
        """Every class that shares the highest of the `decision_scores`."""
        scores = self.decision_scores
        return np.flatnonzero(scores >= scores.max() - _TIE_TOLERANCE).tolist()

    def get_threshold(self, reference_class: int) -> float:
        """Return the value that `compute_log_odds` has to exceed: 0, unless a rule moves it."""
        offsets = self.model.decision_offsets_
        return float(offsets[reference_class] - offsets[self.predicted_class])

    @cached_property
    def scores_without_feature(self) -> dict[Hashable, np.ndarray]:
        """Per feature, the joint log probabilities without it, up to a constant."""
        # Add prefix and suffix sums: total minus one term causes catastrophic cancellation.
        terms = self.evidence - self.evidence.max(axis=1, keepdims=True)
        padded = np.pad(terms, ((1, 1), (0, 0)))
        prefix, suffix = padded.cumsum(axis=0)[:-2], padded[::-1].cumsum(axis=0)[::-1][2:]
        return dict(zip(self.features, self.model.log_prior_ + prefix + suffix, strict=True))

    def compute_log_odds(self, reference_class: int) -> float:
        """Return the log odds of the predicted class against `reference_class`."""
        return self._subtract_terms(self.log_proba, self.is_impossible, reference_class)

    def _subtract_terms(
        self, terms: np.ndarray, is_zero: np.ndarray, reference_class: int
    ) -> float:
        difference = float(terms[self.predicted_class] - terms[reference_class])
        n_zeros = int(is_zero[self.predicted_class]) + int(is_zero[reference_class])
        if n_zeros == 1:
            return np.inf if is_zero[reference_class] else -np.inf
        if n_zeros == 2 and abs(difference) > _MAX_FINITE_LOG_ODDS:
            return float(np.copysign(np.inf, difference))
        return difference

    def compute_feature_log_odds(self, reference_class: int) -> np.ndarray:
        """Return each feature's term of `compute_log_odds`, of shape (n_features,)."""
        log_odds = self.evidence[:, self.predicted_class] - self.evidence[:, reference_class]
        for index in np.flatnonzero(self.is_zero_term.any(axis=1)):
            log_odds[index] = self._subtract_terms(
                self.evidence[index], self.is_zero_term[index], reference_class
            )
        return log_odds

    def compute_contributions(self, reference_class: int) -> list[Contribution]:
        """Return the terms of `compute_log_odds`: the prior, then the others, largest first."""
        if reference_class not in self._contributions:
            self._contributions[reference_class] = self._list_contributions(reference_class)
        return list(self._contributions[reference_class])

    def _list_contributions(self, reference_class: int) -> list[Contribution]:
        contributions = []
        terms = self.compute_feature_log_odds(reference_class).tolist()
        for index in np.flatnonzero(self.evidence.any(axis=1)).tolist():
            feature, log_odds = self.features[index], terms[index]
            if LIKELIHOODS[self._likelihood_names[index]].feature_type is FeatureType.TEXT:
                contributions += self._split_text(feature, log_odds, reference_class)
            else:
                contributions.append(
                    Contribution(Term.FEATURE, log_odds, feature, self.row[feature])
                )
        log_prior = self.model.log_prior_
        prior_log_odds = float(log_prior[self.predicted_class] - log_prior[reference_class])
        contributions.sort(key=lambda contribution: -abs(contribution.log_odds))
        return [Contribution(Term.PRIOR, prior_log_odds), *contributions]

    @cached_property
    def _contributions(self) -> dict[int, list[Contribution]]:
        return {}

    @cached_property
    def _likelihood_names(self) -> list[str]:
        return list(self.model.likelihoods_.values())

    def _split_text(
        self, feature: Hashable, log_odds: float, reference_class: int
    ) -> list[Contribution]:
        distribution = self.model.get_distribution(feature)
        assert isinstance(distribution, TextDistribution)
        contributions = []
        text = to_text(self.row[feature])
        for token, terms in distribution.compute_token_log_likelihood(text).items():
            predicted, reference = float(terms[self.predicted_class]), float(terms[reference_class])
            difference = 0.0 if predicted == reference else predicted - reference
            contributions.append(Contribution(Term.TOKEN, difference, feature, token))
        remainder = log_odds - sum(contribution.log_odds for contribution in contributions)
        if distribution.scores_absent_tokens and not np.isnan(remainder):
            contributions.append(Contribution(Term.ABSENT_TOKENS, remainder, feature))
        return contributions

    def get_top_contributions(self, reference_class: int) -> list[Contribution]:
        """Return the few terms that give most of the support for the predicted class."""
        supporting = sorted(
            (
                contribution
                for contribution in self.compute_contributions(reference_class)
                if contribution.log_odds > _TIE_TOLERANCE
            ),
            key=lambda contribution: -contribution.log_odds,
        )
        if not supporting:
            return []
        cumulative = np.cumsum([contribution.log_odds for contribution in supporting])
        count = int(np.searchsorted(cumulative, _TOP_CONTRIBUTION_PROPORTION * cumulative[-1])) + 1
        return supporting[: min(count, _MAX_TOP_CONTRIBUTIONS)]

    def find_omitted_features(self) -> dict[Omission, list[Hashable]]:
        """Return the features whose value gave no evidence, by cause."""
        omitted: dict[Omission, list[Hashable]] = {}
        for index in np.flatnonzero(~self.evidence.any(axis=1)):
            feature = self.features[index]
            if cause := self._find_omission(feature):
                omitted.setdefault(cause, []).append(feature)
        return omitted

    def _find_omission(self, feature: Hashable) -> Omission | None:
        value = self.row.get(feature)
        if value in (None, ""):
            return Omission.MISSING
        match self.model.get_distribution(feature):
            case TextDistribution():
                return Omission.NO_KNOWN_TOKEN
            case DiscreteDistribution(categories=categories) if value not in categories:
                return Omission.UNSEEN_CATEGORY
        return None

    def find_zero_count_features(self) -> list[Hashable]:
        """Return the features that give some class a likelihood of 0."""
        return [self.features[i] for i in np.flatnonzero(self.is_zero_term.any(axis=1))]

    def find_outlier_features(self) -> list[Hashable]:
        """Return the features that make the row unusual; none for an ordinary row."""
        return list(self.model.find_outlier_features(self._X))
