"""Plotly figures of a fitted model or of its predictions. The app draws the same ones."""

from gnb.plot.theme import Theme
lazy from gnb.plot.data_plots import plot_dependence, plot_normality
lazy from gnb.plot.model_plots import (
    plot_decision_boundary,
    plot_distributions,
    plot_explanation,
    plot_nomogram,
    plot_what_if,
)
lazy from gnb.plot.score_plots import (
    plot_calibration,
    plot_confusion_matrix,
    plot_learning_curve,
    plot_roc_curves,
    plot_validation_curve,
)

__all__ = [
    "Theme",
    "plot_calibration",
    "plot_confusion_matrix",
    "plot_decision_boundary",
    "plot_dependence",
    "plot_distributions",
    "plot_explanation",
    "plot_learning_curve",
    "plot_nomogram",
    "plot_normality",
    "plot_roc_curves",
    "plot_validation_curve",
    "plot_what_if",
]
