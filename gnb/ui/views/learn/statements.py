"""What each step of the lesson is called and says, for each type of feature."""

from collections.abc import Collection
from typing import NamedTuple

from gnb.data import Role
from gnb.i18n import N_, _
from gnb.lesson.training import Conventions
from gnb.ui.options.learn import LessonStep


class Statement(NamedTuple):
    """`sentence` is a message id, and `formula` is LaTeX."""

    sentence: str
    formula: str


_NAMES_BY_ROLE = {
    Role.NUMBER: (N_("Gaussians"), N_("Densities")),
    Role.CATEGORY: (N_("Counts"), N_("Probabilities")),
    Role.TEXT: (N_("Word counts"), N_("Word probabilities")),
}
_FEATURE_STEPS = (LessonStep.DISTRIBUTIONS, LessonStep.LIKELIHOODS)
_COUNT_FORMULA = r"p(v \mid c) = \frac{n_{c,v} + \alpha}{\sum_u n_{c,u} + \alpha k}"
_STATEMENTS = {
    LessonStep.BAYES_RULE: Statement(
        N_("A class is likely if it is common and fits each value, one at a time."),
        r"P(c \mid x) \propto P(c)\; p(x_1 \mid c) \cdots p(x_d \mid c)",
    ),
    LessonStep.PRIORS: Statement(
        N_("The prior is a class's share of the training rows."), r"P(c) = \frac{n_c}{n}"
    ),
    LessonStep.PRODUCT: Statement(
        N_("Multiply the prior by the likelihood of every value."),
        r"s_c = P(c) \times p(x_1 \mid c) \times \cdots \times p(x_d \mid c)",
    ),
    LessonStep.LOG_SUM: Statement(
        N_(
            "Products soon get too small for a calculator. Adding logs keeps their order, "
            "and their digits."
        ),
        r"L_c = \ln P(c) + \ln p(x_1 \mid c) + \cdots + \ln p(x_d \mid c)",
    ),
    LessonStep.POSTERIOR: Statement(
        N_("Divide each product by their sum. If they are tiny, take off the largest log first."),
        r"P(c \mid x) = \frac{s_c}{\sum_k s_k} "
        r"= \frac{\exp(L_c - L_{\max})}{\sum_k \exp(L_k - L_{\max})}",
    ),
}
_SMOOTHED_PRIOR = Statement(
    N_("The smoothed prior adds α to the rows of each of the K classes."),
    r"P(c) = \frac{n_c + \alpha}{n + \alpha K}",
)
_FEATURE_STATEMENTS = {
    Role.NUMBER: (
        Statement(
            N_("Each class gets a Gaussian per number, from its mean and its variance."),
            r"\mu = \frac{\sum x_i}{n} \qquad \sigma^2 = \frac{\sum (x_i - \mu)^2}{DIVISOR}",
        ),
        Statement(
            N_(
                "A curve's height at the measurement says how well it fits. It is a density, "
                "so it can pass 1."
            ),
            r"z = \frac{x - \mu}{\sigma} \qquad "
            r"p(x \mid c) = \frac{\exp(-z^2 / 2)}{\sigma \sqrt{2\pi}}",
        ),
    ),
    Role.CATEGORY: (
        Statement(
            N_("Count each category in each class. Adding α keeps all k categories above 0."),
            _COUNT_FORMULA,
        ),
        Statement(N_("Look up the probability of each of the row's categories."), _COUNT_FORMULA),
    ),
    Role.TEXT: (
        Statement(
            N_("Count each word in each class. Adding α keeps all k different words above 0."),
            _COUNT_FORMULA,
        ),
        Statement(
            N_("Each known word of the text gives a factor, every time that it occurs."),
            r"p(x \mid c) = \prod_{v \in x} p(v \mid c)",
        ),
    ),
}


def get_step_name(step: LessonStep, roles: Collection[Role]) -> str:
    """Return the name of `step` for a table whose features have the distinct `roles`."""
    if step in _FEATURE_STEPS and len(roles) == 1:
        return _(_NAMES_BY_ROLE[next(iter(roles))][_FEATURE_STEPS.index(step)])
    return _(step)


def get_statement(step: LessonStep, role: Role, conventions: Conventions) -> Statement:
    """Return the statement of `step` for a feature that has `role`."""
    if step in _FEATURE_STEPS:
        sentence, formula = _FEATURE_STATEMENTS[role][_FEATURE_STEPS.index(step)]
        return Statement(sentence, formula.replace("DIVISOR", "n - 1" if conventions.ddof else "n"))
    is_smoothed = step is LessonStep.PRIORS and conventions.smooths_prior
    return _SMOOTHED_PRIOR if is_smoothed else _STATEMENTS[step]
