"""The working as tables of text with one column per class, for the screen and for print."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from gnb.formatting import format_exp, format_value, truncate_text
from gnb.i18n import _
from gnb.inspection.worked_example import CountTable, Factor, WorkedExample
from gnb.lesson.derivations import format_location
from gnb.model import ContinuousDistribution

DIGITS = 4
_MAX_NAME_LENGTH = 40


class WorkingRow(NamedTuple):
    """`format_cell` takes a class index. It is lazy, since a table may have millions of cells."""

    label: str
    format_cell: Callable[[int], str]
    is_result: bool = False


def format_condition(feature: Hashable, value: object) -> str:
    parts = (feature, format_value(value))
    return " = ".join(truncate_text(part, _MAX_NAME_LENGTH) for part in parts)


def format_factor_label(factor: Factor) -> str:
    if not factor.is_token:
        return format_condition(factor.feature, factor.value)
    return f"“{factor.value}”"


def format_fraction(count: float, total: float, alpha: float, n_values: int) -> str:
    """Return a smoothed proportion as a fraction of its counts.

    Examples
    --------
    >>> format_fraction(3, 8, 0, 3), format_fraction(8, 17, 1, 2), format_fraction(0, 4, 0.5, 3)
    ('3/8', '(8+1)/(17+2)', '(0+0.5)/(4+0.5×3)')
    """
    if not alpha:
        return f"{count:.0f}/{total:.0f}"
    added = n_values if alpha == 1 else f"{format_value(alpha)}×{n_values}"
    return f"({count:.0f}+{format_value(alpha)})/({total:.0f}+{added})"


def format_log(value: float) -> str:
    """Return at least four significant digits and three decimals."""
    return (f"{value:.3f}" if 1 <= abs(value) < 1e9 else f"{value + 0.0:.4g}").replace("inf", "∞")


def format_posterior(example: WorkedExample, class_index: int) -> str:
    """Return four significant digits, and 1 only if that is exact."""
    if not example.has_posterior:
        return "0/0"
    log_proba = example.shifted_log_proba[class_index] - example.log_normalizer
    text = format_exp(log_proba, DIGITS)
    return "> 0.9999" if text == "1" and not example.explanation.is_exact(class_index) else text


def _format_count(table: CountTable, value_index: int, class_index: int) -> str:
    count, total = table.counts[class_index, value_index], table.totals[class_index]
    result = format_exp(table.log_prob[class_index, value_index], DIGITS)
    if not total and not table.alpha:
        return _("no counts, so {value}", value=result)
    return f"{format_fraction(count, total, table.alpha, len(table.values))} = {result}"


def _format_factor(example: WorkedExample, factor: Factor, class_index: int) -> str:
    if factor.value_index is None:
        return format_exp(factor.log_prob[class_index], DIGITS)
    return _format_count(example.count_tables[factor.feature], factor.value_index, class_index)


def _format_log_factor(factor: Factor, class_index: int) -> str:
    return format_log(factor.log_prob[class_index])


def _format_gaussian(distribution: ContinuousDistribution, class_index: int) -> str:
    mean, std = distribution.mean[class_index], distribution.std[class_index]
    return f"{format_location(mean, std, DIGITS + 1)} ± {std:.{DIGITS}g}"


def build_prior_row(example: WorkedExample) -> WorkingRow:
    model = example.explanation.model
    counts = model.class_count_

    def format_prior(index: int) -> str:
        fraction = format_fraction(counts[index], counts.sum(), example.prior_alpha, len(counts))
        return f"{fraction} = {format_exp(model.log_prior_[index], DIGITS)}"

    return WorkingRow(_("Prior"), format_prior)


def build_parameter_rows(example: WorkedExample) -> list[WorkingRow]:
    """Return each number's mean and standard deviation, and every conditional probability."""
    rows = []
    for feature in example.distributions:
        if (table := example.count_tables.get(feature)) is None:
            label = f"{truncate_text(feature, _MAX_NAME_LENGTH)} (μ ± σ)"
            rows.append(WorkingRow(label, partial(_format_gaussian, example.gaussians[feature])))
        else:
            rows += [
                WorkingRow(format_condition(feature, value), partial(_format_count, table, index))
                for index, value in enumerate(table.values)
            ]
    return rows


def _build_factor_label(factor: Factor) -> str:
    label = format_factor_label(factor)
    if factor.exponent == 1:
        return label
    return _("{word}, {count} times", word=label, count=factor.exponent)


def build_factor_rows(example: WorkedExample) -> list[WorkingRow]:
    """Return every likelihood of the question."""
    return [
        WorkingRow(_build_factor_label(factor), partial(_format_factor, example, factor))
        for factor in example.factors
    ]


def format_product(example: WorkedExample, class_index: int) -> str:
    return format_exp(example.joint_log_proba[class_index], DIGITS)


def build_product_rows(example: WorkedExample) -> list[WorkingRow]:
    product = WorkingRow(_("Product"), partial(format_product, example), is_result=True)
    return [build_prior_row(example), *build_factor_rows(example), product]


def build_answer_rows(example: WorkedExample) -> list[WorkingRow]:
    posterior = WorkingRow(_("Posterior"), partial(format_posterior, example), is_result=True)
    return [*build_product_rows(example), posterior]


def build_log_rows(example: WorkedExample) -> list[WorkingRow]:
    log_prior, joint = example.explanation.model.log_prior_, example.joint_log_proba
    return [
        WorkingRow(_("Prior"), lambda index: format_log(log_prior[index])),
        *(
            WorkingRow(_build_factor_label(factor), partial(_format_log_factor, factor))
            for factor in example.factors
        ),
        WorkingRow(_("Sum of logs"), lambda index: format_log(joint[index]), is_result=True),
    ]


def derive_product(example: WorkedExample, class_index: int) -> list[str]:
    """Return the prior times every factor, with two more digits than the result."""
    terms = [format_exp(example.explanation.model.log_prior_[class_index], DIGITS + 2)]
    for factor in example.factors:
        term = format_exp(factor.log_prob[class_index], DIGITS + 2)
        terms.append(term if factor.exponent == 1 else f"({term})^{factor.exponent}")
    return [" × ".join(terms), f"= {format_product(example, class_index)}"]


def derive_normalization(example: WorkedExample, class_index: int) -> list[str]:
    """Return a class's product divided by the sum of all products."""
    if not example.has_posterior:
        return [_("0 / 0 is undefined.")]
    joint = example.joint_log_proba
    total = format_exp(joint.max() + example.log_normalizer, DIGITS + 2)
    result = format_posterior(example, class_index)
    return [
        f"{format_exp(joint[class_index], DIGITS + 2)} / {total}",
        result if result.startswith(">") else f"= {result}",
    ]
