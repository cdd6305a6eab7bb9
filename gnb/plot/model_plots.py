"""Public plots of a fitted model."""

from collections.abc import Hashable, Sequence

import plotly.graph_objects as go

from gnb.errors import InputError
from gnb.inspection.counterfactuals import compute_ice_curve
from gnb.inspection.decision_boundary import compute_decision_boundary
from gnb.inspection.distributions import summarize_distribution
from gnb.inspection.nomogram import compute_nomogram, select_class_pair
from gnb.model import BaseNaiveBayes, LabelsLike, MatrixLike
from gnb.plot.arguments import (
    LIGHT_THEME,
    explain_row,
    find_class_indices,
    format_class_names,
    resolve_features,
    select_largest_classes,
)
from gnb.plot.decision_boundary import build_boundary_figure
from gnb.plot.distributions import SampleStyle, TrainingSample, build_distribution_figure
from gnb.plot.explanation import build_ice_figure, build_waterfall_figure
from gnb.plot.nomogram import build_nomogram_figure
from gnb.plot.theme import ClassSelection, Theme

_MAX_DEFAULT_FEATURES = 12


def plot_distributions(
    model: BaseNaiveBayes,
    X: MatrixLike | None = None,
    y: LabelsLike | None = None,
    features: Sequence[Hashable] | None = None,
    *,
    standardize: bool = False,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot each feature's fitted distribution for the ten largest classes.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    X : array-like of shape (n_samples, n_features), optional
    y : array-like of shape (n_samples,), optional
        Rows to draw as histograms beneath the curves.
    features : sequence of names or indices, optional
        One subplot each. The default is the first twelve.
    standardize : bool, default=False
        Show numeric features as z-scores of the training rows.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> X, y = [[0], [2], [4], [6]], ["a", "a", "b", "b"]
    >>> figure = plot_distributions(GaussianNaiveBayes().fit(X, y), X, y)
    >>> [trace.name for trace in figure.data if trace.showlegend]
    ['a', 'b']
    """
    if (X is None) != (y is None):
        raise InputError("X and y must be passed together.")
    sample = None
    if X is not None and y is not None:
        frame = model.select_features(X)
        y_encoded = find_class_indices(model.classes_, y, len(frame))
        sample = TrainingSample(frame, y_encoded, SampleStyle.HISTOGRAM)
    if features is None or not len(features):
        features = model.features_[:_MAX_DEFAULT_FEATURES]
    summaries = [
        summarize_distribution(model, feature, standardize)
        for feature in resolve_features(model, features)
    ]
    classes = select_largest_classes(model.classes_, model.class_count_)
    height = 170 if len(summaries) > 2 else 300
    return build_distribution_figure(summaries, classes, height, sample).to_figure(theme)


def plot_explanation(
    model: BaseNaiveBayes,
    x: MatrixLike,
    *,
    reference_class: Hashable = None,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot the terms that add up to the log odds of one row's predicted class.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    x : array-like of shape (1, n_features)
    reference_class : label, optional
        The class to compare with. The default is the second most probable.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> plot_explanation(model, [[2]]).data[-1].text
    ('+4.00',)
    """
    explanation = explain_row(model, x)
    others = explanation.ranked_classes[1:]
    if reference_class is not None:
        requested = find_class_indices(model.classes_, [reference_class], 1)[0]
        others = [index for index in others if index == requested]
    if not others:
        raise InputError(
            "reference_class must be another class than the predicted, with a prior > 0."
        )
    names = format_class_names(model.classes_)
    return build_waterfall_figure(explanation, others[0], names).to_figure(theme)


def plot_nomogram(
    model: BaseNaiveBayes,
    x: MatrixLike | None = None,
    *,
    target_class: Hashable = None,
    reference_class: Hashable = None,
    features: Sequence[Hashable] | None = None,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot one axis of points per feature, above the scale that turns their sum into a probability.

    Points are natural-log odds of `target_class` to `reference_class`. With `x`, the markers add
    up to the probability that `predict_proba` gives: the features that are not drawn share one
    marker, and so do any further classes. Without `x`, the scale is the probability of
    `target_class` given that the class is one of the two.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    x : array-like of shape (1, n_features), optional
        The row to mark.
    target_class, reference_class : label, optional
        The default is the two most probable classes of `x`, or the two largest.
    features : sequence of names or indices, optional
        One axis each. The default is the eight that best separate the two classes.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> plot_nomogram(model, [[2]]).data[2].x.tolist()  # the feature's marker, and the prior's
    [4.0, 0.0]
    """
    explanation = None if x is None else explain_row(model, x)
    target, reference = (
        None if label is None else int(find_class_indices(model.classes_, [label], 1)[0])
        for label in (target_class, reference_class)
    )
    nomogram = compute_nomogram(
        model,
        select_class_pair(model, explanation, target, reference),
        None if features is None else resolve_features(model, features),
    )
    reading = None if explanation is None else nomogram.read_row(explanation)
    names = format_class_names(model.classes_)
    return build_nomogram_figure(nomogram, names, reading).to_figure(theme)


def plot_what_if(
    model: BaseNaiveBayes,
    x: MatrixLike,
    X: MatrixLike,
    feature: Hashable,
    *,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot one row's probabilities as one feature varies and the others stay fixed.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    x : array-like of shape (1, n_features)
    X : array-like of shape (n_samples, n_features)
        Rows that give the range of `feature`.
    feature : name or index
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> X, y = [[0], [2], [4], [6]], ["a", "a", "b", "b"]
    >>> figure = plot_what_if(GaussianNaiveBayes().fit(X, y), [[2]], X, 0)
    >>> figure.layout.annotations[0].text  # where the class changes
    '3'
    """
    (name,) = resolve_features(model, [feature])
    curve = compute_ice_curve(explain_row(model, x), model.select_features(X), name)
    classes = ClassSelection.from_scores(
        format_class_names(model.classes_), curve.proba.max(axis=0)
    )
    return build_ice_figure(curve, classes).to_figure(theme)


def plot_decision_boundary(
    model: BaseNaiveBayes,
    X: MatrixLike,
    y: LabelsLike,
    features: Sequence[Hashable] | None = None,
    *,
    standardize: bool = False,
    theme: Theme = LIGHT_THEME,
) -> go.Figure:
    """Plot the predicted class over two features, with the others marginalized exactly.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted classifier.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
        Rows that give the ranges. At most 600 are drawn.
    features : two names or indices, optional
        Numeric or categorical. The default is the first two.
    standardize : bool, default=False
        Show numeric features as z-scores of the training rows.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> X, y = [[0, 1], [2, 2], [4, 5], [6, 7]], ["a", "a", "b", "b"]
    >>> plot_decision_boundary(GaussianNaiveBayes().fit(X, y), X, y).data[0].type
    'heatmap'
    """
    names = resolve_features(model, model.features_[:2] if features is None else features)
    if len(set(names)) != 2 or len(names) != 2:
        raise InputError(f"features must be two different features, got {names!r}.")
    frame = model.select_features(X)
    boundary = compute_decision_boundary(model, frame, (names[0], names[1]), {}, standardize)
    points = boundary.project_samples(frame, find_class_indices(model.classes_, y, len(frame)))
    classes = select_largest_classes(model.classes_, model.class_count_)
    return build_boundary_figure(boundary, points, classes).to_figure(theme)
