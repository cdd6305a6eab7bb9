"""An experiment's score, and the rows that it was measured on."""

from gnb.descriptions.nouns import format_row_noun
from gnb.evaluation.metrics import AccuracySummary, compute_wilson_interval
from gnb.experiment import Experiment
from gnb.formatting import format_percentage, join_sentences
from gnb.i18n import N_, _
from gnb.markdown import escape_markdown, format_class
from gnb.persistence import HeldOutScore, ScoringScheme

_SCHEME_TEMPLATES = {
    ScoringScheme.TEST_ROWS: N_("The score is that of test rows, which were held out of training."),
    ScoringScheme.LEAVE_ONE_OUT: N_(
        "The model trains on all rows, so the score is **leave-one-out**: each row is predicted "
        "from all the others."
    ),
    ScoringScheme.LEAVE_ONE_GROUP_OUT: N_(
        "The model trains on all rows, so the score is **leave-one-group-out**: related rows are "
        "predicted from all the others."
    ),
    ScoringScheme.FOLDS: N_(
        "The model trains on all rows. Leaving each out would take too many fits, so the score "
        "is **10-fold cross-validation**."
    ),
    ScoringScheme.GROUPED_FOLDS: N_(
        "The model trains on all rows. Leaving each group out would take too many fits, so the "
        "score is **10-fold cross-validation**, in which related rows share a fold."
    ),
    ScoringScheme.TIME_BLOCKS: N_(
        "The model trains on all rows. Neighbours in time are alike, so the score is "
        "**cross-validation over periods of time**."
    ),
}


def format_markdown_percentage(value: float) -> str:
    return escape_markdown(format_percentage(value))


def format_interval(interval: tuple[float, float]) -> str:
    return "{:.1%} – {:.1%}".format(*interval)


def describe_accuracy(experiment: Experiment) -> str:
    summary = experiment.summary
    score = {
        "correct": summary.n_correct,
        "total": summary.n_samples,
        "rows": format_row_noun(experiment.dataset, summary.n_samples),
        "accuracy": format_markdown_percentage(summary.accuracy),
    }
    if experiment.scheme is ScoringScheme.TEST_ROWS:
        template = N_("The model gets **{correct:,} of {total:,}** test {rows} right ({accuracy}).")
    elif experiment.scheme is ScoringScheme.LEAVE_ONE_OUT:
        template = N_("Leave-one-out gets **{correct:,} of {total:,}** {rows} right ({accuracy}).")
    else:
        template = N_(
            "Cross-validation gets **{correct:,} of {total:,}** {rows} right ({accuracy})."
        )
    sentences = [_(template, **score)]
    if summary.most_common_error is not None:
        true, predicted = (
            format_class(experiment.class_names[i]) for i in summary.most_common_error
        )
        sentences.append(
            _("Most often, {true} is misclassified as {predicted}.", true=true, predicted=predicted)
        )
    if experiment.model.decision_rule_ is not None:
        sentences.append(_("A rule, not the highest probability, decides."))
    return join_sentences(sentences)


def describe_interval(summary: AccuracySummary, class_names: list[str]) -> str:
    return _(
        "The 95% interval is {interval}. Always answering {name} gets {baseline}.",
        interval=format_interval(summary.interval),
        name=format_class(class_names[summary.baseline_class]),
        baseline=format_markdown_percentage(summary.baseline_accuracy),
    )


def describe_scheme(experiment: Experiment) -> str:
    sentence, n_scored = _(_SCHEME_TEMPLATES[experiment.scheme]), len(experiment.scored_indices)
    if experiment.is_trained_on_all_rows and n_scored < len(experiment.dataset):
        return join_sentences([sentence, _("It uses a sample of {count:,} rows.", count=n_scored)])
    return sentence


def describe_selection_bias(experiment: Experiment) -> str | None:
    """Return a warning if some scored rows were in view while features were switched off."""
    n_correct, n_samples = experiment.score_unselected_test_rows()
    if n_samples == experiment.summary.n_samples:
        return None
    if experiment.is_trained_on_all_rows:
        warning = _(
            "**This may not be a held-out score.** Features are switched off, and {count:,} of the "
            "scored rows may have guided that choice.",
            count=experiment.summary.n_samples - n_samples,
        )
    else:
        warning = _(
            "**This is not a held-out score.** You switched features off under another split, "
            "whose training rows include {count:,} of these test rows.",
            count=experiment.summary.n_samples - n_samples,
        )
    if not n_samples:
        return warning
    accuracy = format_markdown_percentage(n_correct / n_samples)
    other = _(
        "On the other {count:,}, the accuracy is {accuracy}.", count=n_samples, accuracy=accuracy
    )
    return join_sentences([warning, other])


def describe_saved_score(score: HeldOutScore | None) -> str:
    if score is None:
        return _("The model file holds no score.")
    template = (
        N_(
            "Its settings got **{accuracy}** of {count:,} test rows right (95% interval "
            "{interval}; baseline {baseline})."
        )
        if score.scheme is ScoringScheme.TEST_ROWS
        else N_(
            "Its settings got **{accuracy}** of {count:,} rows right in cross-validation (95% "
            "interval {interval}; baseline {baseline})."
        )
    )
    sentence = _(
        template,
        accuracy=format_markdown_percentage(score.accuracy),
        count=score.n_samples,
        interval=format_interval(
            compute_wilson_interval(score.n_correct, score.n_samples, score.design_effect)
        ),
        baseline=format_markdown_percentage(score.baseline_accuracy),
    )
    if score.is_optimistic:
        return join_sentences(
            [sentence, _("Some of those rows may have guided the choice of features.")]
        )
    return sentence
