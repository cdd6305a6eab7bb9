"""A decision rule, and what it does to held-out rows."""

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from gnb.descriptions.scores import format_markdown_percentage
from gnb.evaluation.decisions import BinaryOutcome, RuleEvaluation
from gnb.formatting import format_exp, format_list, format_percentage, join_sentences
from gnb.i18n import _, ngettext, translate_name
from gnb.markdown import format_class
from gnb.model import Criterion, DecisionRule

# Beyond these log odds, a percentage would round to 0 or 100.
_MAX_PERCENTAGE_LOG_ODDS = 7


def format_threshold(log_odds: float) -> str:
    """Return the probability that corresponds to `log_odds`, however near to 0 or 1 it is."""
    if abs(log_odds) < _MAX_PERCENTAGE_LOG_ODDS:
        return f"{100 * expit(log_odds):.{3 if log_odds < 2 else 4}g}%"
    distance = format_exp(float(log_expit(-abs(log_odds))), 2)
    return distance if log_odds < 0 else f"1 − {distance}"


def format_log_odds(log_odds: float) -> str:
    return f"{log_odds + 0.0:.3g}".replace("-", "−")


def format_cost(cost: float) -> str:
    return f"{cost:,.0f}" if 1_000 <= cost < 1e15 else f"{cost:.4g}"


def describe_threshold(name: object, log_odds: float, n_classes: int) -> str:
    values = {"name": format_class(name), "log_odds": format_log_odds(log_odds)}
    if n_classes > 2:
        return _(
            "The rule answers **{name}** where its log odds against every other class exceed "
            "**{log_odds}**.",
            **values,
        )
    return _(
        "The rule answers **{name}** where its probability exceeds **{probability}** "
        "(log odds {log_odds}).",
        probability=format_threshold(log_odds),
        **values,
    )


def describe_rule(rule: DecisionRule, n_classes: int) -> str:
    if (threshold := rule.log_odds_threshold) is not None:
        return describe_threshold(rule.goal.positive, threshold, n_classes)
    offsets = sorted(rule.offsets.items(), key=lambda item: -abs(item[1]))
    parts = [
        _(
            "{offset} for {name}",
            offset=f"{offset:+.3g}".replace("-", "−"),
            name=format_class(label),
        )
        for label, offset in offsets
        if abs(offset) > 1e-9
    ]
    if not parts:
        return _("The rule answers the most probable class, since no shift lowers the cost.")
    return _("The rule shifts the log probabilities by {offsets}.", offsets=format_list(parts, 4))


def describe_goal(rule: DecisionRule) -> str:
    """Say how the rule was chosen."""
    goal = rule.goal
    match goal.criterion:
        case Criterion.COSTS:
            miss, false_alarm = map(format_cost, goal.error_costs)
            return _(
                "The rule was the cheapest in cross-validation on the "
                "training rows, with a miss at "
                "{miss} and a false alarm at {false_alarm}.",
                miss=miss,
                false_alarm=false_alarm,
            )
        case Criterion.CLASS_COSTS:
            parts = [
                _("{cost} for {name}", cost=format_cost(cost), name=format_class(label))
                for label, cost in (goal.class_costs or {}).items()
                if cost != 1
            ]
            if not parts:
                return _("The rule was the most accurate in cross-validation on the training rows.")
            return _(
                "The rule was the cheapest in cross-validation on the "
                "training rows, where an error "
                "costs {costs}, and otherwise 1.",
                costs=format_list(parts, 6),
            )
        case Criterion.RECALL:
            return _(
                "The rule was chosen for a recall of at least {share} in "
                "cross-validation on the training rows.",
                share=format_markdown_percentage(goal.recall or 0),
            )
        case Criterion.PRECISION if rule.is_goal_met:
            return _(
                "The rule was chosen for a precision of at least {share} in "
                "cross-validation on the training rows.",
                share=format_markdown_percentage(goal.precision or 0),
            )
        case Criterion.PRECISION:
            return _(
                "**No threshold reached a precision of {share}** in cross-validation on the "
                "training rows. This one came nearest.",
                share=format_markdown_percentage(goal.precision or 0),
            )
    return _("The threshold was set by hand.")


def describe_threshold_chart(n_samples: int) -> str:
    return _(
        "Cross-validation on the {count:,} training rows. The solid line marks the threshold, and "
        "the dotted one the highest probability.",
        count=n_samples,
    )


def describe_errors(outcome: BinaryOutcome, n_samples: int, cost: float | None) -> str:
    sentence = ngettext(
        "In cross-validation on the {rows:,} training rows, it misses **{missed:,}** of {total:,} "
        "and raises **{count:,}** false alarm.",
        "In cross-validation on the {rows:,} training rows, it misses **{missed:,}** of {total:,} "
        "and raises **{count:,}** false alarms.",
        outcome.n_false_alarms,
        rows=n_samples,
        missed=outcome.n_misses,
        total=outcome.n_hits + outcome.n_misses,
    )
    if cost is None:
        return sentence
    return join_sentences([sentence, _("That costs **{cost}**.", cost=format_cost(cost))])


def describe_rule_outcome(evaluation: RuleEvaluation) -> str:
    n_samples, positive = int(evaluation.confusion.sum()), evaluation.positive
    if evaluation.costs is not None:
        index, constant = evaluation.build_constant_confusion()
        return _(
            "On {count:,} rows that did not choose it, the rule costs **{cost}**. The highest "
            "probability costs {default}, and always answering {name} costs {constant}.",
            count=n_samples,
            cost=format_cost(evaluation.compute_cost(evaluation.confusion)),
            default=format_cost(evaluation.compute_cost(evaluation.default_confusion)),
            name=format_class(evaluation.classes[index]),
            constant=format_cost(evaluation.compute_cost(constant)),
        )
    assert positive is not None
    outcome = BinaryOutcome.from_confusion(evaluation.confusion, positive)
    recall, precision = (
        _("undefined") if share is None else format_markdown_percentage(share)
        for share in (outcome.recall, outcome.precision)
    )
    return _(
        "On {count:,} rows that did not choose it, the rule's recall of {name} is **{recall}** and "
        "its precision **{precision}**.",
        count=n_samples,
        name=format_class(evaluation.classes[positive]),
        recall=recall,
        precision=precision,
    )


def build_rule_table(evaluation: RuleEvaluation) -> pd.DataFrame:
    """Return the rule beside the alternatives, as plain text."""
    matrices = {
        _("This rule"): evaluation.confusion,
        _("Highest probability"): evaluation.default_confusion,
    }
    if evaluation.costs is not None:
        index, constant = evaluation.build_constant_confusion()
        matrices[_("Always {name}", name=translate_name(evaluation.classes[index]))] = constant
    return pd.DataFrame(
        {_("Decided by"): label} | _format_scores(evaluation, confusion)
        for label, confusion in matrices.items()
    )


def list_rule_metrics(evaluation: RuleEvaluation) -> list[tuple[str, str, str]]:
    """Return (label, value, help) of the two held-out scores that the rule is judged by."""
    if evaluation.costs is not None:
        cost, default_cost = (
            format_cost(evaluation.compute_cost(confusion))
            for confusion in (evaluation.confusion, evaluation.default_confusion)
        )
        return [
            (_("Cost with the rule"), cost, _("The total cost of the errors on held-out rows.")),
            (
                _("Cost without it"),
                default_cost,
                _("The cost of answering the class with the highest probability."),
            ),
        ]
    scores = _format_scores(evaluation, evaluation.confusion)
    definitions = {
        _("Recall"): _("Of the rows that have this class, the share that were found."),
        _("Precision"): _("Of the rows predicted as this class, the share that have it."),
    }
    return [(name, scores[name] or _("undefined"), text) for name, text in definitions.items()]


def _format_scores(evaluation: RuleEvaluation, confusion: np.ndarray) -> dict[str, str]:
    scores = {}
    if evaluation.costs is not None:
        scores[_("Cost")] = format_cost(evaluation.compute_cost(confusion))
    if evaluation.positive is not None:
        outcome = BinaryOutcome.from_confusion(confusion, evaluation.positive)
        shares = {_("Recall"): outcome.recall, _("Precision"): outcome.precision}
        scores[_("Misses")] = f"{outcome.n_misses:,}"
        scores[_("False alarms")] = f"{outcome.n_false_alarms:,}"
        scores |= {name: "" if x is None else format_percentage(x) for name, x in shares.items()}
    return scores | {_("Accuracy"): format_percentage(confusion.trace() / confusion.sum())}
