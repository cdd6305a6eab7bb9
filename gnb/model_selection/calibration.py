"""A temperature and feature weights that calibrate the probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

# Naive Bayes counts shared evidence twice, so the best factor is rarely above 1.
_INVERSE_TEMPERATURE_RANGE = (1e-4, 1.5)
_N_BISECTIONS = 8
_L2_PENALTIES = (0.5, 3.0, 100.0)


class ValidationLoss(NamedTuple):
    """The log loss of samples whose evidence is out-of-fold."""

    y_encoded: np.ndarray
    log_prior: np.ndarray

    def compute_loss(self, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each sample's loss, and its gradient in `evidence` (n_classes, n_samples)."""
        scores = evidence + self.log_prior[:, None]
        scores -= scores.max(axis=0)
        true_class = self.y_encoded, np.arange(len(self.y_encoded))
        unnormalized = np.exp(scores)
        total = unnormalized.sum(axis=0)
        gradient = unnormalized / total
        gradient[true_class] -= 1
        return np.log(total) - scores[true_class], gradient


def fit_inverse_temperature(loss: ValidationLoss, evidence: np.ndarray) -> tuple[float, float]:
    """Return the best factor on `evidence` (n_classes, n_samples), and its mean log loss."""
    lower, upper = np.log(_INVERSE_TEMPERATURE_RANGE)
    # The loss is convex in the factor, so the sign of its derivative selects the half.
    for _ in range(_N_BISECTIONS):
        middle = (lower + upper) / 2
        losses, gradient = loss.compute_loss(np.exp(middle) * evidence)
        lower, upper = (lower, middle) if (gradient * evidence).sum() > 0 else (middle, upper)
    return float(np.exp(middle)), float(losses.mean())


def fit_weights(
    loss: ValidationLoss, evidence: np.ndarray, inverse_temperature: float
) -> tuple[np.ndarray, float]:
    """Fit one non-negative weight per feature by L2-regularized log loss.

    `evidence` has shape (n_features, n_classes, n_samples). The weights multiply
    `inverse_temperature` and are shrunk toward 1. The penalty is the value in `_L2_PENALTIES`
    with the highest Laplace-approximated marginal likelihood. Return (weights, objective).
    """
    eigenvalues = _compute_hessian_eigenvalues(loss, evidence, inverse_temperature)
    results = []
    for l2_penalty in _L2_PENALTIES:
        weights, objective = _minimize_penalized_loss(
            loss, evidence, inverse_temperature, l2_penalty
        )
        log_determinant = np.log1p(eigenvalues / l2_penalty).sum()
        results.append((weights, objective + log_determinant / 2 / len(loss.y_encoded)))
    return min(results, key=lambda result: result[1])


def _compute_hessian_eigenvalues(
    loss: ValidationLoss, evidence: np.ndarray, inverse_temperature: float
) -> np.ndarray:
    """Return the eigenvalues of the loss's Hessian in the weights, at weights of 1."""
    _, proba = loss.compute_loss(inverse_temperature * evidence.sum(axis=0, dtype=np.float64))
    proba[loss.y_encoded, np.arange(len(loss.y_encoded))] += 1
    proba = proba.astype(evidence.dtype)
    centered = evidence - np.einsum("fcs,cs->fs", evidence, proba)[:, None]
    centered *= np.sqrt(proba)
    factor = centered.reshape(len(evidence), -1)
    gram = factor @ factor.T if factor.shape[0] < factor.shape[1] else factor.T @ factor
    return inverse_temperature**2 * np.linalg.eigvalsh(gram).clip(min=0).astype(np.float64)


def _minimize_penalized_loss(
    loss: ValidationLoss, evidence: np.ndarray, inverse_temperature: float, l2_penalty: float
) -> tuple[np.ndarray, float]:
    design = evidence.reshape(len(evidence), -1)
    n_samples = len(loss.y_encoded)

    def compute_objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total = ((inverse_temperature * weights).astype(design.dtype) @ design).astype(np.float64)
        losses, loss_gradient = loss.compute_loss(total.reshape(evidence.shape[1:]))
        deviation = weights - 1
        gradient = inverse_temperature * (design @ loss_gradient.ravel().astype(design.dtype))
        objective = losses.sum() + l2_penalty / 2 * deviation @ deviation
        return objective / n_samples, (gradient + l2_penalty * deviation) / n_samples

    result = minimize(
        compute_objective,
        np.ones(len(design)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * len(design),
        options={"maxiter": 60, "ftol": 1e-5},
    )
    return result.x, float(result.fun)
