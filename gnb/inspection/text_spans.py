"""A text's evidence, laid out along its characters."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import regex

from gnb.inspection.local import LocalExplanation, Term
from gnb.inspection.rows import to_text
from gnb.tokenization import tokenize_text

_SEGMENT = regex.compile(r"\w+|\s+|\X")


class TextSpan(NamedTuple):
    text: str
    log_odds: float


def compute_text_spans(
    explanation: LocalExplanation, feature: Hashable, reference_class: int
) -> list[TextSpan]:
    """Split the text of `feature` into spans whose `log_odds` add up to those of its tokens.

    The occurrences of a token share its log odds equally. Where tokens overlap, as in Chinese,
    each character is a span.
    """
    log_odds = {
        each.value: each.log_odds
        for each in explanation.compute_contributions(reference_class)
        if each.term is Term.TOKEN and each.feature == feature
    }
    segments: list[str] = _SEGMENT.findall(to_text(explanation.row.get(feature)))
    tokens = [tokenize_text(segment) for segment in segments]
    counts = Counter(token for each in tokens for token in each)
    shares = {token: log_odds.get(token, 0.0) / count for token, count in counts.items()}
    spans = []
    for segment, segment_tokens in zip(segments, tokens, strict=True):
        if len(segment_tokens) > 1:
            spans += _split_characters(segment, segment_tokens, shares)
        else:
            spans.append(TextSpan(segment, sum(shares[token] for token in segment_tokens)))
    return spans


def _split_characters(segment: str, tokens: list[str], shares: dict[str, float]) -> list[TextSpan]:
    totals = [0.0] * len(segment)
    folded = "".join(character.lower()[0] for character in segment)
    for token, count in Counter(tokens).items():
        indices, start = list[int](), -1
        while (start := folded.find(token, start + 1)) >= 0:
            indices += range(start, start + len(token))
        # Normalization can respell a token, which then belongs to the whole segment.
        for index in indices or range(len(segment)):
            totals[index] += shares[token] * count / len(indices or segment)
    return list(map(TextSpan, segment, totals, strict=True))
