"""The lesson's arithmetic for one class, written out so that a calculator can follow it."""

import math
from collections.abc import Hashable

from gnb.formatting import format_exp, format_probability, format_value
from gnb.i18n import _
from gnb.inspection.worked_example import GaussianStatistics, WorkedExample


def _format_number(value: float) -> str:
    """Return seven digits, so that rounding stays out of the fourth digit of what follows."""
    if 0 < abs(value) < 1e-4:
        return ("-" if value < 0 else "") + format_exp(math.log(abs(value)))
    return f"{value + 0.0:.7g}".replace("inf", "∞")


def _format_log(value: float) -> str:
    return f"{value:.6f}".replace("inf", "∞")


def _parenthesize_negative(text: str) -> str:
    return f"({text})" if text.startswith("-") else text


def format_location(value: float, std: float, digits: int = 7) -> str:
    """Return a mean or a sum with `digits` digits beyond those that all values share."""
    shared_digits = math.log10(abs(value) / std) if value and std else 0
    return f"{value:.{min(16, digits + max(0, int(shared_digits) - 1))}g}"


def derive_gaussian(statistics: GaussianStatistics) -> list[str]:
    if not statistics.std:
        return [_("The feature is constant, so it gives no evidence.")]
    n_samples, std = statistics.n_samples, _format_number(statistics.std)
    mean = format_location(statistics.mean, statistics.std)
    if not n_samples:
        return [
            _(
                "No values, so those of all classes are used: μ = {mean}, σ = {std}",
                mean=mean,
                std=std,
            )
        ]
    total = format_location(statistics.total, statistics.std)
    if statistics.values:
        total = f"({' + '.join(map(format_value, statistics.values))})"
    lines, variance = [f"μ = {total} / {n_samples} = {mean}"], _format_number(statistics.variance)
    if statistics.uses_pooled_variance:
        pooled = _(
            "σ² = {variance} (no spread here, so the classes' pooled "
            "variance / {divisor}), σ = {std}",
            variance=variance,
            divisor=n_samples + 1,
            std=std,
        )
        return [*lines, pooled]
    sum_of_squares = _format_number(statistics.sum_squared_deviations)
    if statistics.values:
        squares = " + ".join(map(_format_number, statistics.squared_deviations))
        lines.append(f"Σ(x − μ)² = {squares} = {sum_of_squares}")
    return [*lines, f"σ² = {sum_of_squares} / {statistics.divisor:g} = {variance}, σ = {std}"]


def derive_parameters(example: WorkedExample, feature: Hashable, class_index: int) -> list[str]:
    """Return the steps from a numeric feature's values to its mean and standard deviation."""
    return derive_gaussian(example.get_gaussian_statistics(example.gaussians[feature], class_index))


def derive_density(example: WorkedExample, feature: Hashable, class_index: int) -> list[str]:
    """Return the steps from the question's value of a numeric feature to its density."""
    distribution, value = example.gaussians[feature], example.explanation.row.get(feature)
    statistics = example.get_gaussian_statistics(distribution, class_index)
    if statistics.z_score is None:
        return [_("Missing or constant, so it is left out.")]
    mean = _parenthesize_negative(format_location(statistics.mean, statistics.std))
    std, z_score = _format_number(statistics.std), statistics.z_score
    result = format_exp(distribution.logpdf([value])[0, class_index], 4)
    return [
        f"z = ({format_value(value)} − {mean}) / {std} = {_format_number(z_score)}",
        f"p = exp(−{_format_number(abs(z_score))}² / 2) / ({std} × 2.506628) = {result}",
    ]


def derive_posterior(example: WorkedExample, class_index: int) -> list[str]:
    explanation = example.explanation
    if not example.has_posterior:
        return [_("0 / 0 is undefined.")]
    joint, shifted = example.joint_log_proba, format_exp(example.shifted_log_proba[class_index])
    return [
        f"exp({_format_log(joint[class_index])} − ({_format_log(joint.max())})) = {shifted}",
        _(
            "{numerator} / {denominator} gives {probability}",
            numerator=shifted,
            denominator=format_exp(example.log_normalizer),
            probability=format_probability(
                explanation.proba[class_index], explanation.is_exact(class_index)
            ),
        ),
    ]
