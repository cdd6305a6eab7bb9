"""Results as tables with the headings that readers see, on screen and in downloads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnb.batch_prediction import BatchPrediction
from gnb.evaluation.metrics import compute_classification_report, compute_wilson_interval
from gnb.formatting import format_percentage, translate_names
from gnb.i18n import _


def build_report_table(confusion: np.ndarray, class_names: Sequence[str]) -> pd.DataFrame:
    report = compute_classification_report(confusion).reset_index(drop=True)
    report.columns = [_("Precision"), _("Recall"), _("F1"), _("Rows")]
    report.insert(
        0, _("Class"), [*translate_names(class_names), _("Macro average"), _("Weighted average")]
    )
    return report


def build_interval_table(
    confusion: np.ndarray, class_names: Sequence[str], design_effect: float
) -> pd.DataFrame:
    """Return the report as text, with the 95% interval of each class's precision and recall."""
    report = build_report_table(confusion, class_names)
    table = report.astype(str).assign(**{_("Rows"): report[_("Rows")].map("{:,}".format)})
    table[_("F1")] = report[_("F1")].map("{:.3f}".format)
    for name, totals in (
        (_("Precision"), confusion.sum(axis=0)),
        (_("Recall"), confusion.sum(axis=1)),
    ):
        cells = report[name].map(format_percentage).tolist()
        for index, (count, total) in enumerate(zip(confusion.diagonal(), totals, strict=True)):
            if total:
                low, high = compute_wilson_interval(count, total, min(design_effect, total))
                cells[index] += f" ({low:.1%} – {high:.1%})"
            else:
                cells[index] = _("undefined")
        table[name] = cells
    return table


def build_confusion_table(confusion: np.ndarray, class_names: Sequence[str]) -> pd.DataFrame:
    names = translate_names(class_names)
    table = pd.DataFrame(confusion, columns=[_("Predicted {name}", name=n) for n in names])
    table.insert(0, _("True class"), names)
    return table


def build_prediction_columns(prediction: BatchPrediction, n_reasons: int = 0) -> pd.DataFrame:
    """Return the class, probabilities, unusual flag and reasons, under names the file lacks."""
    results = pd.DataFrame(prediction.proba, columns=[f"P({name})" for name in prediction.classes])
    results.insert(0, _("Predicted class"), prediction.classes[prediction.y_pred])
    results[_("Unusual")] = prediction.is_unusual
    results = (
        pd.concat([results, prediction.model.get_top_reasons(prediction.X, n_reasons)], axis=1)
        if n_reasons
        else results
    )
    while not set(results.columns).isdisjoint(prediction.table.cells.columns):
        results = results.rename(columns=lambda name: _("{name} (new)", name=name))
    return results


def build_scored_table(prediction: BatchPrediction, n_reasons: int = 0) -> pd.DataFrame:
    """Return the file's own cells, followed by the prediction columns."""
    cells = prediction.table.cells.reset_index(drop=True)
    return pd.concat([cells, build_prediction_columns(prediction, n_reasons)], axis=1)
