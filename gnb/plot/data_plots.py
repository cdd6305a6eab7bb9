"""Public plots of whether data meets the assumptions of naive Bayes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from gnb.errors import InputError
from gnb.inspection.dependence import compute_dependence
from gnb.model import LabelsLike, encode_labels
from gnb.plot.arguments import LIGHT_THEME, find_class_indices, select_largest_classes
from gnb.plot.assumptions import build_dependence_figure, build_qq_figure
from gnb.plot.theme import Theme


def plot_normality(values: ArrayLike, y: LabelsLike, *, theme: Theme = LIGHT_THEME) -> go.Figure:
    """Plot one numeric feature's quantiles against a normal distribution's, per class.

    Parameters
    ----------
    values : array-like of shape (n_samples,)
    y : array-like of shape (n_samples,)
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> [trace.name for trace in plot_normality([0, 2, 4, 6], ["a", "a", "b", "b"]).data[1:]]
    ['a', 'b']
    """
    array, classes = np.asarray(values, dtype=np.float64), encode_labels(y)[0]
    y_encoded = find_class_indices(classes, y, len(array))
    selection = select_largest_classes(classes, np.bincount(y_encoded))
    return build_qq_figure(array, y_encoded, selection).to_figure(theme)


def plot_dependence(
    X: pd.DataFrame | ArrayLike, y: LabelsLike, *, theme: Theme = LIGHT_THEME
) -> go.Figure:
    """Plot the correlation within classes of the sixteen most dependent features.

    Parameters
    ----------
    X : DataFrame or array-like of shape (n_samples, n_features)
        Numeric or categorical columns.
    y : array-like of shape (n_samples,)
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> X = [[0, 0], [1, 2], [2, 4], [5, 0], [6, 2], [7, 4]]
    >>> round(float(plot_dependence(X, ["a", "a", "a", "b", "b", "b"]).data[0].z[0, 1]), 3)
    1.0
    """
    frame = pd.DataFrame(X)
    if frame.shape[1] < 2:
        raise InputError(f"X must have at least 2 columns, got {frame.shape[1]}.")
    y_encoded = find_class_indices(encode_labels(y)[0], y, len(frame))
    return build_dependence_figure(compute_dependence(frame, y_encoded)).to_figure(theme)
