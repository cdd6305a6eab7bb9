"""An experiment's results as JSON values, under keys that are never translated."""

from gnb.evaluation.decisions import BinaryOutcome, RuleEvaluation
from gnb.evaluation.metrics import compute_classification_report
from gnb.experiment import Experiment


def summarize_experiment(experiment: Experiment) -> dict[str, object]:
    """Return what Overview shows. Proportions are fractions, and classes are strings."""
    summary, names = experiment.summary, experiment.class_names
    *by_class, macro, weighted = compute_classification_report(experiment.confusion).to_dict(
        "records"
    )
    has_rule = experiment.model.decision_rule_ is not None
    return {
        "accuracy": summary.accuracy,
        "interval": list(map(float, summary.interval)),
        "baseline_accuracy": summary.baseline_accuracy,
        "n_correct": summary.n_correct,
        "n_scored": summary.n_samples,
        "n_train": len(experiment.split.train),
        "scheme": experiment.scheme.value,
        "split_rule": experiment.dataset.split_rule.value
        if experiment.all_rows.groups is not None
        else "random",
        "target": experiment.dataset.target,
        "features": experiment.features,
        "classes": names,
        "confusion_matrix": experiment.confusion.tolist(),
        "class_scores": dict(zip(names, by_class, strict=True)),
        "macro_average": macro,
        "weighted_average": weighted,
        "decision_rule": _summarize_rule(experiment.evaluate_rule()) if has_rule else None,
    }


def _summarize_rule(evaluation: RuleEvaluation) -> dict[str, object]:
    rule, confusion = evaluation.rule, evaluation.confusion
    offsets = rule.get_offsets(evaluation.classes).tolist()
    result: dict[str, object] = {
        "criterion": rule.goal.criterion.name.lower(),
        "is_goal_met": rule.is_goal_met,
        "offsets": dict(zip(map(str, evaluation.classes), offsets, strict=True)),
    }
    if evaluation.positive is not None:
        outcome = BinaryOutcome.from_confusion(confusion, evaluation.positive)
        result |= {
            "positive": str(rule.goal.positive),
            "log_odds_threshold": rule.log_odds_threshold,
        }
        result |= outcome._asdict() | {"recall": outcome.recall, "precision": outcome.precision}
    if evaluation.costs is not None:
        result["cost"] = evaluation.compute_cost(confusion)
        result["cost_without_rule"] = evaluation.compute_cost(evaluation.default_confusion)
    return result
