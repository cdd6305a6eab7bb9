"""A naive Bayes estimator that tunes itself whenever it is fitted."""

from typing import Any, ClassVar, Self, override

from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from gnb.model import LabelsLike, MatrixLike, NaiveBayes
from gnb.model.aliases import LikelihoodNames, Matrix, Priors
from gnb.model_selection.groups import Groups
from gnb.model_selection.search import search_hyperparameters


def _make_recipe_property(name: str) -> Any:
    """Return a read-only property. It is typed Any, since it overrides a writable attribute."""
    return property(lambda model: getattr(model._get_recipe(), name), doc=f"`recipe_.{name}`.")


class TunedNaiveBayes(NaiveBayes):
    """A `NaiveBayes` that chooses its likelihoods, smoothing, weights and temperature in `fit`.

    Every `fit` tunes again, so cross-validation never scores samples that chose the settings.

    Parameters
    ----------
    likelihoods : str or mapping from feature to str, optional
        Likelihoods to keep. Their smoothing is still tuned.
    priors : "equal", array-like of shape (n_classes,) or mapping by class, optional

    Attributes
    ----------
    recipe_ : NaiveBayes
        An unfitted model with the chosen settings.
    alpha, var_smoothing, bandwidth, weights, temperature
        Those of `recipe_`. They are read-only, and exist once the model is fitted.

    Examples
    --------
    >>> model = TunedNaiveBayes().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb"))
    >>> model.temperature == model.recipe_.temperature, list(model.weights)
    (True, [0])
    """

    is_mergeable: ClassVar[bool] = False

    alpha = _make_recipe_property("alpha")
    var_smoothing = _make_recipe_property("var_smoothing")
    ddof = _make_recipe_property("ddof")
    bandwidth = _make_recipe_property("bandwidth")
    binarize = _make_recipe_property("binarize")
    weights = _make_recipe_property("weights")
    temperature = _make_recipe_property("temperature")

    def __init__(self, likelihoods: LikelihoodNames = None, *, priors: Priors = None) -> None:
        self.likelihoods = likelihoods
        self.priors = priors

    def _get_recipe(self) -> NaiveBayes:
        if "recipe_" not in vars(self):
            raise NotFittedError("This TunedNaiveBayes has no settings yet. Call fit first.")
        return self.recipe_

    @override
    def _resolve_likelihoods(self, X: Matrix) -> tuple[str, ...]:
        return self._get_recipe()._resolve_likelihoods(X)

    def _tune_hyperparameters(self, X: MatrixLike, y: LabelsLike, groups: Groups = None) -> None:
        self.recipe_: NaiveBayes = search_hyperparameters(
            X, y, self.likelihoods, self.priors, groups
        )

    @override
    def fit(self, X: MatrixLike, y: LabelsLike, *, groups: Groups = None) -> Self:  # type: ignore[override]
        """Tune on five folds of the samples, then fit on all of them.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        groups : array-like of shape (n_samples,), optional
            For those folds, as in `make_folds`.
        """
        self._tune_hyperparameters(X, y, groups)
        return super().fit(X, y)

    @override
    def partial_fit(
        self,
        X: MatrixLike,
        y: LabelsLike,
        classes: LabelsLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Tune on the first batch. Later batches only add to the statistics."""
        if not self.__sklearn_is_fitted__():
            self._tune_hyperparameters(X, y)
        return super().partial_fit(X, y, classes, sample_weight)


def tune(
    X: MatrixLike,
    y: LabelsLike,
    *,
    likelihoods: LikelihoodNames = None,
    priors: Priors = None,
    groups: Groups = None,
) -> TunedNaiveBayes:
    """Return a fitted model whose likelihoods, smoothing, weights and temperature suit the data.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    likelihoods, priors
        As in `TunedNaiveBayes`.
    groups : array-like of shape (n_samples,), optional
        As in `TunedNaiveBayes.fit`.

    Returns
    -------
    TunedNaiveBayes

    Examples
    --------
    >>> tune([[1], [2], [3], [7], [8], [9]], list("aaabbb")).predict([[2.5], [8.5]]).tolist()
    ['a', 'b']
    """
    return TunedNaiveBayes(likelihoods, priors=priors).fit(X, y, groups=groups)
