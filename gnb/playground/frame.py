"""Everything that one picture of the playground shows, as plain data."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from contourpy import LineType, contour_generator

from gnb.model import ContinuousDistribution, NaiveBayes
from gnb.playground.classifiers import CrossValidatedScore, Trainer
from gnb.playground.points import Origin, Plane, Points
from gnb.playground.settings import Classifier, PlaygroundSettings, Position

_GRID_SHAPE = (129, 65)
_COMPARISON_GRID_SHAPE = (101, 51)
_CURVE_STRIDE = 2
_MIN_LOG_RATIO = -40

type Curves = tuple[np.ndarray, np.ndarray]


class Probe(NamedTuple):
    """The terms at the probe. `log_likelihood` has shape (2, n_classes), without any copies."""

    log_prior: np.ndarray
    log_likelihood: np.ndarray
    log_product: np.ndarray
    posterior: np.ndarray


@dataclass(frozen=True)
class Fit:
    """Gaussian naive Bayes on the points. Axes of length n_classes follow `classes`.

    Attributes
    ----------
    model : NaiveBayes
        Its `classes_`, also named `classes` here, are the indices of the classes that have points.
    curves : pair of (values, density), each of shape (n_classes, n_values)
    predicted_class, confidence : ndarray of shape (n_y_values, n_x_values)
        On a grid from edge to edge of the plane.
    boundary : ndarray of shape (n_vertices, 2)
        Lines, with a row of NaN between two of them.
    is_error : ndarray of shape (n_samples,)
        Whether the model misclassifies a point that it was fitted to.
    """

    model: NaiveBayes
    curves: tuple[Curves, Curves]
    predicted_class: np.ndarray
    confidence: np.ndarray
    boundary: np.ndarray
    is_error: np.ndarray
    probe: Probe
    held_out: CrossValidatedScore | None

    @property
    def classes(self) -> np.ndarray:
        return self.model.classes_

    @property
    def training_accuracy(self) -> float:
        return 1 - float(self.is_error.mean())


class Comparison(NamedTuple):
    classifier: Classifier
    boundary: np.ndarray
    held_out: CrossValidatedScore


@dataclass(frozen=True)
class PlaygroundFrame:
    """`fit` is None without points, and `comparison` also if a class has too few of them."""

    origin: Origin
    points: Points
    probe_values: np.ndarray
    n_copies: int
    fit: Fit | None
    comparison: Comparison | None


def compute_frame(
    origin: Origin, points: Points, settings: PlaygroundSettings, n_copies: int = 1
) -> PlaygroundFrame:
    """Refit to `points`, which lie in the plane of `origin`."""
    probe_values = origin.plane.to_values(np.array(settings.probe))
    trainer, fit, comparison = Trainer(points, settings, n_copies), None, None
    if len(points.y):
        fit = _fit_naive_bayes(trainer, origin.plane, probe_values)
    if settings.comparison and len(trainer.classes) > 1 and trainer.has_enough_points():
        comparison = _fit_comparison(trainer, origin.plane, settings.comparison)
    return PlaygroundFrame(origin, points, probe_values, n_copies, fit, comparison)


def move_probe(frame: PlaygroundFrame, position: Position) -> PlaygroundFrame:
    """Return `frame` with its probe at `position`, without a refit."""
    values, fit = frame.origin.plane.to_values(np.array(position)), frame.fit
    if np.array_equal(values, frame.probe_values):
        return frame
    fit = fit and replace(fit, probe=_compute_probe(fit.model, values, frame.n_copies))
    return replace(frame, probe_values=values, fit=fit)


def _make_grid(plane: Plane, shape: tuple[int, int]) -> list[np.ndarray]:
    return [np.linspace(*each) for each in zip(plane.low, plane.high, shape, strict=True)]


def _get_distribution(model: NaiveBayes, feature: int) -> ContinuousDistribution:
    distribution = model.get_distribution(feature)
    assert isinstance(distribution, ContinuousDistribution)
    return distribution


def _fit_naive_bayes(trainer: Trainer, plane: Plane, probe_values: np.ndarray) -> Fit:
    X, y, _ = trainer.points
    model = trainer.build_naive_bayes().fit(X, y)
    x_distribution, y_distribution = _get_distribution(model, 0), _get_distribution(model, 1)
    x_values, y_values = _make_grid(plane, _GRID_SHAPE)
    x_terms = x_distribution.compute_evidence(x_values)
    y_terms = y_distribution.compute_evidence(y_values) + model.log_prior_
    scores = _add_terms(x_terms, y_terms)
    best_class = _find_best_class(scores)
    return Fit(
        model,
        (_evaluate_curves(x_distribution), _evaluate_curves(y_distribution)),
        model.classes_.take(best_class),
        _compute_confidence(scores),
        trace_boundary(x_values, y_values, scores, best_class),
        model.predict(X) != y,
        _compute_probe(model, probe_values, trainer.n_copies),
        trainer.score_naive_bayes() if len(model.classes_) > 1 else None,
    )


def _add_terms(x_terms: np.ndarray, y_terms: np.ndarray) -> np.ndarray:
    """Combine two arrays of shape (n_values, n_classes) to (n_classes, n_y, n_x)."""
    return np.add(x_terms.T[:, None, :], y_terms.T[:, :, None], order="C")


def _find_best_class(scores: np.ndarray) -> np.ndarray:
    """Return `scores.argmax(axis=0)`, which NumPy computes several times more slowly."""
    maximum, best = scores.max(axis=0), np.zeros(scores.shape[1:], np.intp)
    for index in reversed(range(len(scores))):
        np.copyto(best, index, where=scores[index] == maximum)
    return best


def _compute_confidence(scores: np.ndarray) -> np.ndarray:
    """Return the highest posterior. The clipping avoids the slow path of `exp` at underflow."""
    relative = np.maximum(scores - scores.max(axis=0), _MIN_LOG_RATIO).astype(np.float32)
    return 1 / np.exp(relative, out=relative).sum(axis=0)


def _evaluate_curves(distribution: ContinuousDistribution) -> Curves:
    values, density = distribution.evaluate_on_grid()
    return values[:, ::_CURVE_STRIDE], density[:, ::_CURVE_STRIDE]


def _compute_probe(model: NaiveBayes, values: np.ndarray, n_copies: int) -> Probe:
    explanation = model.explain(values[None])
    evidence = explanation.evidence[0]
    log_product = explanation.log_prior + evidence.sum(axis=0)
    posterior = model.predict_proba(values[None])[0]
    return Probe(explanation.log_prior, evidence / [[n_copies], [1]], log_product, posterior)


def _fit_comparison(trainer: Trainer, plane: Plane, classifier: Classifier) -> Comparison:
    x_values, y_values = _make_grid(plane, _COMPARISON_GRID_SHAPE)
    grid = np.stack(np.meshgrid(x_values, y_values), axis=-1).reshape(-1, 2)
    scores = trainer.fit_classifier(classifier)(grid).T.reshape(-1, len(y_values), len(x_values))
    # Vote shares are piecewise constant and often 0, so only smooth posteriors take a logarithm.
    if classifier is not Classifier.NEAREST_NEIGHBORS:
        scores = np.log(scores)
    boundary = trace_boundary(x_values, y_values, scores, _find_best_class(scores))
    return Comparison(classifier, boundary, trainer.score_classifier(classifier))


def trace_boundary(
    x_values: np.ndarray, y_values: np.ndarray, scores: np.ndarray, best_class: np.ndarray
) -> np.ndarray:
    """Return the lines on which `best_class`, the argmax of `scores`, changes.

    `scores` has shape (n_classes, n_y_values, n_x_values).

    Examples
    --------
    >>> scores = np.array([[[1, 0], [1, 0]], [[0, 3], [0, 3]]])
    >>> trace_boundary(np.array([0, 4]), np.array([0, 1]), scores, scores.argmax(0))[:2, 0].tolist()
    [1.0, 1.0]
    """
    lines = [np.empty((0, 2))]
    for index in range(len(scores) - 1):
        if not (is_best := best_class == index).any():
            continue
        rows, columns = _find_span(is_best.any(axis=1)), _find_span(is_best.any(axis=0))
        # Each class is traced against the later ones only, so that no line is drawn twice.
        box = scores[index:, rows, columns]
        margin = np.where(best_class[rows, columns] < index, np.nan, box[0] - box[1:].max(axis=0))
        generator = contour_generator(
            x_values[columns], y_values[rows], margin, line_type=LineType.Separate
        )
        for line in generator.lines(0):
            lines += [np.asarray(line), np.full((1, 2), np.nan)]
    return np.concatenate(lines)


def _find_span(mask: np.ndarray) -> slice:
    """Return the slice from one element before the first True of `mask` to one after the last."""
    indices = np.flatnonzero(mask)
    return slice(max(indices[0] - 1, 0), indices[-1] + 2)
