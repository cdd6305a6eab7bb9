"""Generated points that each show one property of naive Bayes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gnb.i18n import N_
from gnb.playground.points import MAX_CLASSES, Origin, Plane, Points
from gnb.playground.settings import Classifier, PlaygroundSettings

DEFAULT_SCENE, DATA_SCENE, BLANK_SCENE = "separated", "data", "blank"
_CENTER = np.array([10.0, 5.0])
_MAX_Z_SCORE = 2.6
_MAX_RARE_COUNT = 200


class Slider(NamedTuple):
    label: str
    low: float
    high: float
    step: float
    default: float


class Remedy(NamedTuple):
    """`apply` changes the controls, and `action` is the label of its button."""

    sentence: str
    action: str
    apply: Callable[[PlaygroundSettings], PlaygroundSettings]


@dataclass(frozen=True)
class Scene:
    """`generate` returns one array of points per class, for a value of the slider.

    With `has_copies`, the slider counts how often the first feature is in the table.
    """

    title: str
    sentence: str
    generate: Callable[[float], list[np.ndarray]] = lambda _: [np.empty((0, 2))]
    slider: Slider | None = None
    remedy: Remedy | None = None
    has_copies: bool = False

    def get_amount(self, settings: PlaygroundSettings) -> float:
        """Return the slider's value, on one of its steps."""
        if self.slider is None:
            return 0.0
        _, low, high, step, default = self.slider
        amount = default if settings.amount is None else min(max(settings.amount, low), high)
        return round(float(round(amount / step) * step), 6)

    def count_copies(self, settings: PlaygroundSettings) -> int:
        return int(self.get_amount(settings)) if self.has_copies else 1


@lru_cache(maxsize=32)
def build_scene_origin(scene: Scene, amount: float) -> Origin:
    """Generate the points. Point i is the same draw for every `amount`, so it moves smoothly."""
    by_class, plane = scene.generate(amount), Plane()
    y = np.repeat(np.arange(len(by_class)), [len(points) for points in by_class])
    X = np.concatenate(by_class).clip(plane.low, plane.high).round(2)
    return Origin(Points.from_labels(X, y), plane)


def _sample_cluster(seed: int, n_samples: int, offset: ArrayLike, std: ArrayLike) -> np.ndarray:
    """Draw points whose mean is `offset` from the center, and whose deviations are `std`."""
    z = np.random.default_rng(seed).standard_normal((n_samples, 2))
    z = z.clip(-_MAX_Z_SCORE, _MAX_Z_SCORE)
    return _CENTER + offset + (z - z.mean(axis=0)) / z.std(axis=0) * std


def _generate_separated(distance: float) -> list[np.ndarray]:
    offset = np.array([0.96, 0.28]) * distance / 2
    return [_sample_cluster(1, 80, -offset, 1.2), _sample_cluster(2, 80, offset, 1.2)]


def _generate_unequal_variances(ratio: float) -> list[np.ndarray]:
    std = np.array([0.6, 0.36])
    return [_sample_cluster(3, 100, (-0.8, 0), std), _sample_cluster(4, 100, (0.8, 0), std * ratio)]


def _generate_correlated(correlation: float) -> list[np.ndarray]:
    mixing = np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]]) * (3.0, 1.5)
    return [
        _CENTER + (0, shift) + (_sample_cluster(seed, 100, 0, 1) - _CENTER) @ mixing
        for seed, shift in ((5, 0.85), (6, -0.85))
    ]


def _generate_xor(distance: float) -> list[np.ndarray]:
    corners = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]) * (distance, distance / 2)
    return [
        np.concatenate(
            [
                _sample_cluster(7 + 2 * class_index + index, 50, offset, (1.2, 0.6))
                for index, offset in enumerate(offsets)
            ]
        )
        for class_index, offsets in enumerate(corners)
    ]


def _generate_bimodal(distance: float) -> list[np.ndarray]:
    peaks = [
        _sample_cluster(seed, 60, (sign * distance / 2, 0), (0.35, 1.4))
        for seed, sign in ((11, -1), (12, 1))
    ]
    return [np.concatenate(peaks), _sample_cluster(13, 120, 0, (3.0, 1.4))]


def _generate_rare_class(count: float) -> list[np.ndarray]:
    rare = _sample_cluster(15, _MAX_RARE_COUNT, (2.2, 0.5), (2.2, 1.3))[: int(count)]
    return [_sample_cluster(14, 300, (-1.2, -0.3), (2.2, 1.3)), rare]


def _generate_outlier(distance: float) -> list[np.ndarray]:
    inliers = _sample_cluster(16, 29, (-8.0, 0), (0.5, 1.4))
    outlier = np.add(_CENTER, (distance - 8.0, 0))
    return [np.vstack([inliers, outlier]), _sample_cluster(17, 30, (-5.0, 0), (1.0, 1.4))]


def _generate_duplicated_feature(_: float) -> list[np.ndarray]:
    offset, std = np.array([1.2, 1.3]), (2.4, 1.2)
    return [_sample_cluster(18, 120, -offset, std), _sample_cluster(19, 120, offset, std)]


def _compare_with(classifier: Classifier) -> Callable[[PlaygroundSettings], PlaygroundSettings]:
    return lambda settings: replace(settings, comparison=classifier)


SCENES = {
    DEFAULT_SCENE: Scene(
        N_("Separated classes"),
        N_(
            "Paint on the canvas, or bring the classes together: errors start where curves overlap."
        ),
        _generate_separated,
        Slider(N_("Distance between the classes"), 0, 12, 0.1, 6),
    ),
    "unequal-variances": Scene(
        N_("Unequal variances"),
        N_("As B spreads out, the straight boundary bends until it closes round A."),
        _generate_unequal_variances,
        Slider(N_("Spread of B, relative to A"), 1, 5, 0.1, 4),
    ),
    "correlated": Scene(
        N_("Correlated features"),
        N_("The classes draw apart as the correlation grows, but their curves cannot show it."),
        _generate_correlated,
        Slider(N_("Correlation within a class"), 0, 0.99, 0.01, 0.95),
        Remedy(
            N_("QDA fits the correlation as well."),
            N_("Show QDA"),
            _compare_with(Classifier.QDA),
        ),
    ),
    "xor": Scene(
        N_("XOR"),
        N_("Both classes have the same curves on each margin, so the model can only guess."),
        _generate_xor,
        Slider(N_("Distance between the clusters"), 0, 6, 0.1, 4.5),
        Remedy(
            N_("Nearest neighbours look at both features together."),
            N_("Show nearest neighbours"),
            _compare_with(Classifier.NEAREST_NEIGHBORS),
        ),
    ),
    "bimodal": Scene(
        N_("A bimodal class"),
        N_("A has two peaks, and its one Gaussian curve is highest where it has no points."),
        _generate_bimodal,
        Slider(N_("Distance between the peaks"), 0, 10, 0.1, 6),
        Remedy(
            N_("The kernel likelihood follows both peaks."),
            N_("Show the kernel likelihood"),
            _compare_with(Classifier.KERNEL),
        ),
    ),
    "rare-class": Scene(
        N_("A rare class"),
        N_("The rarer B is, the higher the accuracy, and the fewer of B's points are found."),
        _generate_rare_class,
        Slider(N_("Points in B"), 5, _MAX_RARE_COUNT, 1, 15),
        Remedy(
            N_("Equal priors find more of B, at the price of false alarms."),
            N_("Make the priors equal"),
            lambda settings: replace(settings, prior_weights=(0.5,) * MAX_CLASSES),
        ),
    ),
    "outlier": Scene(
        N_("An outlier"),
        N_("One distant point flattens A's curve, and wins A a region where it has no others."),
        _generate_outlier,
        Slider(N_("Distance of the outlier"), 0, 17, 0.1, 16),
        Remedy(
            N_("Check such a value, and correct or erase it if it is a mistake."),
            N_("Correct the outlier"),
            lambda settings: replace(settings, amount=0.0),
        ),
    ),
    "duplicated-feature": Scene(
        N_("A duplicated feature"),
        N_("Each copy of x counts as new evidence: the model grows surer, and more often wrong."),
        _generate_duplicated_feature,
        Slider(N_("Times that x is in the table"), 1, 12, 1, 8),
        Remedy(
            N_("Keep one of any features that say the same thing."),
            N_("Drop the copies"),
            lambda settings: replace(settings, amount=1.0),
        ),
        has_copies=True,
    ),
    BLANK_SCENE: Scene(N_("Blank canvas"), N_("Paint two or more classes, and watch the curves.")),
    DATA_SCENE: Scene(
        N_("Current data"), N_("Change any point: the data set itself stays as it is.")
    ),
}
