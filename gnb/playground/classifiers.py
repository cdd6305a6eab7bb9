"""The classifiers that are fitted to the points, and their held-out scores."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
lazy from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.neighbors import KNeighborsClassifier

from gnb.evaluation.metrics import compute_confusion_matrix
from gnb.model import NaiveBayes
from gnb.model_selection import CrossValidator
from gnb.model_selection.folds import find_training_indices
from gnb.playground.points import MAX_CLASSES, Points
from gnb.playground.settings import Classifier, PlaygroundSettings

N_NEIGHBORS = 5
# Per class and training fold. With fewer points a covariance matrix is singular.
_MIN_CLASS_COUNT = 3
_QDA_REGULARIZATION = 1e-3
_MIN_PROBABILITY = 1e-300

type Predictor = Callable[[np.ndarray], np.ndarray]


class Recall(NamedTuple):
    class_index: int
    n_correct: int
    n_samples: int

    @property
    def value(self) -> float:
        return self.n_correct / self.n_samples


class CrossValidatedScore(NamedTuple):
    """Cross-validated results. `confidence` is the mean probability of the predicted class."""

    confusion: np.ndarray
    confidence: float

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def lowest_recall(self) -> Recall:
        counts = zip(
            self.confusion.diagonal().tolist(), self.confusion.sum(axis=1).tolist(), strict=True
        )
        recalls = [Recall(index, *each) for index, each in enumerate(counts) if each[1]]
        return min(recalls, key=attrgetter("value"))

    @property
    def majority_baseline(self) -> tuple[int, float]:
        """The largest class, and the accuracy of always predicting it."""
        class_count = self.confusion.sum(axis=1)
        return int(class_count.argmax()), float(class_count.max() / class_count.sum())


@dataclass(frozen=True)
class Trainer:
    """Fits to `points`, of two classes or more. The first feature counts `n_copies` times."""

    points: Points
    settings: PlaygroundSettings
    n_copies: int = 1

    @property
    def classes(self) -> np.ndarray:
        return np.flatnonzero(self.points.class_count)

    def build_naive_bayes(self, likelihood: str = "gaussian") -> NaiveBayes:
        """Return an unfitted model. A weight of n on a feature equals n copies of it."""
        priors = self.settings.compute_priors(self.points.class_count)
        by_class = {index: priors[index] for index in self.classes.tolist()}
        return NaiveBayes(
            likelihood,
            priors=by_class if self.settings.prior_weights else None,
            var_smoothing=self.settings.var_smoothing,
            weights={0: self.n_copies} if self.n_copies > 1 else None,
        )

    def list_folds(self) -> list[np.ndarray]:
        """Return the indices of the points in each fold that has any."""
        folds = self.points.folds
        return [np.flatnonzero(folds == fold) for fold in np.flatnonzero(np.bincount(folds))]

    def list_splits(self) -> list[tuple[np.ndarray, np.ndarray]]:
        n_samples = len(self.points.y)
        return [(find_training_indices(test, n_samples), test) for test in self.list_folds()]

    def has_enough_points(self) -> bool:
        """Return whether every classifier can be fitted without each fold."""
        return all(
            self.points.take_points(train).class_count[self.classes].min() >= _MIN_CLASS_COUNT
            for train, _ in self.list_splits()
        )

    def score_naive_bayes(self) -> CrossValidatedScore | None:
        """Cross-validate the Gaussian model, or return None if all points are in one fold."""
        if len(folds := self.list_folds()) < 2:
            return None
        validator = CrossValidator(self.build_naive_bayes(), self.points.X, self.points.y)
        return self._summarize_predictions(np.exp(validator.predict_log_proba(folds)))

    def score_classifier(self, classifier: Classifier) -> CrossValidatedScore:
        """Cross-validate on the folds of `score_naive_bayes`. It needs `has_enough_points`."""
        scores = np.empty((len(self.points.y), len(self.classes)))
        for train, test in self.list_splits():
            trainer = Trainer(self.points.take_points(train), self.settings, self.n_copies)
            scores[test] = trainer.fit_classifier(classifier)(self.points.X[test])
        return self._summarize_predictions(scores / scores.sum(axis=1, keepdims=True))

    def _summarize_predictions(self, proba: np.ndarray) -> CrossValidatedScore:
        predicted = self.classes[proba.argmax(axis=1)]
        confusion = compute_confusion_matrix(self.points.y, predicted, MAX_CLASSES)
        return CrossValidatedScore(confusion, float(proba.max(axis=1).mean()))

    def fit_classifier(self, classifier: Classifier) -> Predictor:
        """Return a function from (n, 2) values to positive scores in the ratio of the posteriors.

        Every classifier follows the chosen priors, so that the comparison is fair.
        """
        X, y, _ = self.points
        if classifier is Classifier.KERNEL:
            kernel_model = self.build_naive_bayes("kernel").fit(X, y)
            return lambda values: np.maximum(kernel_model.predict_proba(values), _MIN_PROBABILITY)
        # For distances and an L2 penalty, n copies of a feature equal a factor of sqrt(n).
        mean, std = X.mean(axis=0), X.std(axis=0)
        factor = np.sqrt([self.n_copies, 1]) / np.where(std > 0, std, 1)
        model = {
            Classifier.QDA: QuadraticDiscriminantAnalysis(reg_param=_QDA_REGULARIZATION),
            Classifier.LOGISTIC_REGRESSION: LogisticRegression(solver="newton-cholesky"),
            Classifier.NEAREST_NEIGHBORS: KNeighborsClassifier(N_NEIGHBORS),
        }[classifier].fit((X - mean) * factor, y)
        class_count = self.points.class_count
        priors = self.settings.compute_priors(class_count)[self.classes]
        prior_ratio = priors / (class_count[self.classes] / len(y))
        return lambda values: np.maximum(
            model.predict_proba((values - mean) * factor) * prior_ratio, _MIN_PROBABILITY
        )
