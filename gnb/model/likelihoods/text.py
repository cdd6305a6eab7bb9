"""A feature of free text, as a bag of tokens. Unseen tokens add no term."""

from dataclasses import replace
from typing import cast, override

import numpy as np

from gnb.feature_types import FeatureType
from gnb.i18n import N_
from gnb.model.aliases import Matrix
from gnb.model.likelihoods.base import Likelihood, StatisticsReader
from gnb.model.likelihoods.counts import replace_stored_values
from gnb.model.likelihoods.fitted_text import (
    FittedBernoulliText,
    FittedComplementText,
    FittedText,
    FittedTfIdf,
)
from gnb.model.likelihoods.token_counts import (
    DocumentTermMatrix,
    TokenCounts,
    compact_counts,
    sum_tokens_by_class,
)
from gnb.model.likelihoods.vectorizer import count_tokens
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.targets import EncodedTargets


class Text(Likelihood[DocumentTermMatrix, TokenCounts]):
    """The multinomial likelihood of a text's token counts."""

    name = "text"
    display_name = N_("Word counts")
    feature_type = FeatureType.TEXT
    tuning_alternative = "tfidf"
    relative_cost = 20

    @override
    def encode_features(self, X: Matrix) -> DocumentTermMatrix:
        return count_tokens(X)

    @override
    def compute_statistics(self, X: DocumentTermMatrix, targets: EncodedTargets) -> TokenCounts:
        is_present = replace_stored_values(X.term_frequency, np.ones(X.size))
        return TokenCounts(
            X.vocabulary,
            sum_tokens_by_class(X.term_frequency, targets),
            sum_tokens_by_class(is_present, targets),
            targets[X.n_distinct > 0].count_classes(),
        )

    @override
    def estimate_parameters(self, statistics: TokenCounts) -> FittedText:
        return FittedText(self, statistics)

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> TokenCounts:
        tokens = reader.read_distinct_values("entries")
        if not all(isinstance(token, str) for token in tokens):
            raise ValueError("'entries' of a text must be strings")
        sums = reader.read_array("sums", (n_classes, 2, len(tokens)))
        return TokenCounts(
            Vocabulary(cast(list[str], tokens)),
            compact_counts(sums[:, 0]),
            compact_counts(sums[:, 1]),
            reader.read_array("texts", (n_classes,)),
        )


class TfIdf(Text):
    """1 + log(count), scaled to unit length per text, times the inverse document frequency.

    Scaling comes first, so that the statistics are mergeable.
    """

    name = "tfidf"
    display_name = N_("TF-IDF")

    @override
    def encode_features(self, X: Matrix) -> DocumentTermMatrix:
        encoded = count_tokens(X)
        counts = encoded.term_frequency
        sublinear = 1 + np.log(counts.data)
        norms = np.sqrt(replace_stored_values(counts, sublinear**2).sum(axis=1))
        scaled = replace_stored_values(counts, sublinear / norms.repeat(encoded.n_distinct))
        return replace(encoded, term_frequency=scaled)

    @override
    def estimate_parameters(self, statistics: TokenCounts) -> FittedText:
        return FittedTfIdf(self, statistics)


class ComplementText(Text):
    """The complement likelihood of a text's token counts."""

    name = "text-complement"
    display_name = N_("Word counts, complement")
    uses_prior = False

    @override
    def estimate_parameters(self, statistics: TokenCounts) -> FittedText:
        return FittedComplementText(self, statistics)


class BernoulliText(Text):
    """The Bernoulli likelihood of each known token's presence or absence."""

    name = "text-bernoulli"
    display_name = N_("Word presence")

    @override
    def estimate_parameters(self, statistics: TokenCounts) -> FittedText:
        return FittedBernoulliText(self, statistics)
