"""The current model beside other variants and algorithms."""

from collections.abc import Hashable

import pandas as pd
import streamlit as st
from sklearn.base import BaseEstimator

from gnb.evaluation.baselines import Baseline, build_baseline_models
from gnb.evaluation.comparison import (
    N_FOLDS,
    ComparisonOutcome,
    compare_models,
    get_comparison_sample_size,
)
from gnb.evaluation.sample import EvaluationSample
from gnb.experiment import Candidate, Experiment, build_candidate_models
from gnb.formatting import format_percentage, join_sentences
from gnb.i18n import N_, _
from gnb.markdown import escape_markdown
from gnb.plot.comparison import build_comparison_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.components.evaluation import describe_sample
from gnb.ui.components.feedback import render_headline, show_progress
from gnb.ui.components.tables import render_table
from gnb.ui.results import get_or_compute
from gnb.ui.state import get_state

# Up to this many feature values, the comparison takes a few seconds and starts unasked.
_MAX_AUTOMATIC_ELEMENTS = 20_000
_BASELINE_LABELS = {
    Baseline.GAUSSIAN_NB: N_("scikit-learn GaussianNB"),
    Baseline.LOGISTIC_REGRESSION: N_("Logistic regression"),
    Baseline.SUPPORT_VECTOR_MACHINE: N_("Support vector machine"),
    Baseline.NEAREST_NEIGHBORS: N_("k-nearest neighbours"),
    Baseline.LINEAR_DISCRIMINANT: N_("Linear discriminant analysis"),
    Baseline.RANDOM_FOREST: N_("Random forest"),
}
_OUTCOME_LABELS = {
    ComparisonOutcome.REFERENCE: N_("current"),
    ComparisonOutcome.BETTER: N_("better"),
    ComparisonOutcome.WORSE: N_("worse"),
    ComparisonOutcome.NOT_SIGNIFICANT: N_("within noise"),
    ComparisonOutcome.FAILED: N_("failed: {error}"),
}


def render_algorithms(experiment: Experiment) -> None:
    sample = experiment.draw_evaluation_sample(get_comparison_sample_size(len(experiment.features)))
    result_area = st.container()
    method = _(
        "Every model gets the same folds. The other algorithms have scikit-learn's usual settings, "
        "with missing values imputed, numbers scaled, categories one-hot and texts as TF-IDF, all "
        "learnt inside each fold. Noise is judged by the corrected resampled t-test at 5%."
    )
    st.caption(join_sentences([describe_sample(experiment, sample, N_FOLDS), method]))
    with result_area:
        if _is_requested(experiment, sample):
            results = get_or_compute(
                experiment, "comparison", lambda: _run_comparison(experiment, sample)
            )
            _render_results(
                results.assign(label=[_format_model(row) for _index, row in results.iterrows()])
            )


def _is_requested(experiment: Experiment, sample: EvaluationSample) -> bool:
    is_quick = sample.X.size <= _MAX_AUTOMATIC_ELEMENTS and len(sample.X) <= 1_000
    if is_quick or get_state().cache.has_result(experiment, "comparison"):
        return True
    placeholder = st.empty()
    with placeholder.container():
        render_headline(_("Would another algorithm do better on this data?"))
        is_requested = st.button(_("Run the comparison"), type="primary")
    if is_requested:
        placeholder.empty()
    return is_requested


def _run_comparison(experiment: Experiment, sample: EvaluationSample) -> pd.DataFrame:
    dataset = experiment.dataset
    candidates = build_candidate_models(dataset, experiment.settings, sample.X)
    baselines = build_baseline_models([dataset.feature_types[name] for name in experiment.features])
    models = dict[Hashable, BaseEstimator]([*candidates.items(), *baselines.items()])
    with show_progress(_("Comparing the models")) as progress:
        return compare_models(sample, models, progress)


def _format_model(result: pd.Series) -> str:
    if result["outcome"] is ComparisonOutcome.REFERENCE:
        return _("Naive Bayes, as set now")
    if isinstance(key := result["model"], Candidate):
        return _("Naive Bayes, {variant}", variant=_("Tuned") if key.is_tuned else _(key.variant))
    return _(_BASELINE_LABELS[key])


def _render_results(results: pd.DataFrame) -> None:
    render_headline(_describe_results(results))
    render_chart(
        build_comparison_figure(results, results["label"].tolist()),
        _("Comparison"),
        _("Mean and standard deviation over the folds. The dotted line is the current model."),
    )
    columns = {
        _("Model"): results["label"],
        _("Accuracy"): results["accuracy"],
        _("Spread"): results["accuracy_std"],
        _("Verdict"): [
            _(_OUTCOME_LABELS[row.outcome], error=row.error) for row in results.itertuples()
        ],
        _("Log loss"): results["log_loss"],
        _("Fit (ms)"): 1e3 * results["fit_seconds"],
        _("Predict (ms)"): 1e3 * results["predict_seconds"],
    }
    render_table(pd.DataFrame(columns), "%.3f")


def _describe_results(results: pd.DataFrame) -> str:
    current = results["accuracy"][results["outcome"] == ComparisonOutcome.REFERENCE].iloc[0]
    significant = results[results["outcome"] == ComparisonOutcome.BETTER]
    best = (significant if len(significant) else results).iloc[0]
    values = {
        "model": best["label"],
        "accuracy": escape_markdown(format_percentage(best["accuracy"])),
        "current": escape_markdown(format_percentage(current)),
    }
    if best["accuracy"] <= current:
        return _("No other model beats the current one, at **{current}**.", **values)
    if len(significant):
        return _(
            "**{model}** scores {accuracy} against the current "
            "{current}, and wins by more than noise.",
            **values,
        )
    return _(
        "**{model}** scores {accuracy} against the current {current}, but that is within noise.",
        **values,
    )
