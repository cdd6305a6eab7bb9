"""Public plots of predictions and of cross-validated scores."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from gnb.errors import InputError
from gnb.evaluation.calibration import compute_calibration
from gnb.evaluation.curves import compute_ranking_curves
from gnb.evaluation.metrics import Metric, compute_confusion_matrix
from gnb.evaluation.resampling import compute_learning_curve
from gnb.evaluation.sample import EvaluationSample
from gnb.evaluation.validation_curve import (
    SMOOTHING_VALUES,
    compute_validation_curve,
    recommend_smoothing,
)
from gnb.model import BaseNaiveBayes, LabelsLike, MatrixLike, encode_labels
from gnb.model_selection import Groups
from gnb.plot.arguments import (
    LIGHT_THEME,
    find_class_indices,
    format_class_names,
    select_largest_classes,
)
from gnb.plot.comparison import build_validation_curve_figure
from gnb.plot.confusion import build_confusion_figure
from gnb.plot.evaluation import (
    build_calibration_figure,
    build_learning_curve_figure,
    build_ranking_figure,
)
from gnb.plot.theme import Theme


def plot_confusion_matrix(
    y_true: LabelsLike, y_pred: LabelsLike, *, normalize: bool = False, theme: Theme = LIGHT_THEME
) -> go.Figure:
    """Plot how often each true class is predicted as each class.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n_samples,)
    normalize : bool, default=False
        Show shares of each true class instead of counts.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> plot_confusion_matrix(["a", "a", "b"], ["a", "b", "b"]).data[0].text
    (['1', '1'], ['0', '1'])
    """
    true_classes, y_encoded = encode_labels(y_true)
    classes = encode_labels([*true_classes.tolist(), *encode_labels(y_pred)[0].tolist()])[0]
    true, predicted = (find_class_indices(classes, y, len(y_encoded)) for y in (y_true, y_pred))
    counts = compute_confusion_matrix(true, predicted, len(classes))
    names = format_class_names(classes)
    return build_confusion_figure(counts, names, normalize, height=400).to_figure(theme)


def plot_roc_curves(
    model: BaseNaiveBayes, X: MatrixLike, y: LabelsLike, *, theme: Theme = LIGHT_THEME
) -> go.Figure:
    """Plot the ROC and precision-recall curves of each class against the rest.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
        Rows that the model was not trained on.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> plot_roc_curves(model, [[1], [5]], ["a", "b"]).layout.xaxis2.title.text
    'recall'
    """
    log_proba = model.predict_log_proba(X)
    y_encoded = find_class_indices(model.classes_, y, len(log_proba))
    classes = select_largest_classes(model.classes_, model.class_count_)
    curves = compute_ranking_curves(y_encoded, log_proba, classes.indices)
    return build_ranking_figure(curves, classes).to_figure(theme)


def plot_calibration(
    model: BaseNaiveBayes, X: MatrixLike, y: LabelsLike, *, theme: Theme = LIGHT_THEME
) -> go.Figure:
    """Plot the accuracy against the probability of the predicted class, with 95% intervals.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
        Rows that the model was not trained on.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> plot_calibration(model, [[1], [5]], ["a", "a"]).data[1].y.tolist()
    [0.5]
    """
    log_proba = model.predict_log_proba(X)
    y_encoded = find_class_indices(model.classes_, y, len(log_proba))
    return build_calibration_figure(compute_calibration(y_encoded, log_proba)).to_figure(theme)


def _draw_sample(
    model: BaseNaiveBayes, X: pd.DataFrame | ArrayLike, y: LabelsLike, groups: Groups | None
) -> EvaluationSample:
    classes, y_encoded = encode_labels(y)
    if groups is not None and not isinstance(groups, pd.Categorical):
        groups = np.asarray(groups)
    labels = pd.Categorical.from_codes(y_encoded, classes)
    return EvaluationSample.from_table(model, pd.DataFrame(X), labels, groups)


def plot_learning_curve(
    model: BaseNaiveBayes,
    X: pd.DataFrame | ArrayLike,
    y: LabelsLike,
    groups: Groups | None = None,
    *,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot the accuracy over five folds as the number of training rows grows.

    Parameters
    ----------
    model : BaseNaiveBayes
        Fitted or not. It is not modified.
    X : DataFrame or array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    groups : array-like of shape (n_samples,), optional
        Rows of one group share a fold.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> int(plot_learning_curve(GaussianNaiveBayes(), X, y).data[0].x[-1])
    120
    """
    curve = compute_learning_curve(_draw_sample(model, X, y, groups))
    return build_learning_curve_figure(curve).to_figure(theme)


def plot_validation_curve(
    model: BaseNaiveBayes,
    X: pd.DataFrame | ArrayLike,
    y: LabelsLike,
    parameter: str = "var_smoothing",
    groups: Groups | None = None,
    *,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot the accuracy and log loss over five folds against a smoothing parameter.

    Parameters
    ----------
    model : BaseNaiveBayes
        Fitted or not, with one number for `parameter`. It is not modified.
    X : DataFrame or array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    parameter : {"var_smoothing", "alpha"}
    groups : array-like of shape (n_samples,), optional
        Rows of one group share a fold.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> plot_validation_curve(GaussianNaiveBayes(), X, y).layout.xaxis2.title.text
    'var_smoothing'
    """
    current = model.get_params().get(parameter)
    if parameter not in SMOOTHING_VALUES or not isinstance(current, int | float):
        raise InputError(
            f'parameter must be "var_smoothing" or "alpha", and a number in the model: '
            f"got {parameter}={current!r}."
        )
    sample = _draw_sample(model, X, y, groups)
    curve = compute_validation_curve(sample, parameter, SMOOTHING_VALUES[parameter], current)
    recommended = recommend_smoothing(curve, current, Metric.ACCURACY)
    return build_validation_curve_figure(curve, parameter, current, recommended).to_figure(theme)
