"""The registry of likelihoods, by the names that `NaiveBayes(likelihoods=...)` takes."""

from gnb.model.likelihoods.base import Likelihood
from gnb.model.likelihoods.bernoulli import Bernoulli
from gnb.model.likelihoods.categorical import Categorical
from gnb.model.likelihoods.gaussian import Gaussian
from gnb.model.likelihoods.kernel import Kernel
from gnb.model.likelihoods.multinomial import Complement, Multinomial
from gnb.model.likelihoods.text import BernoulliText, ComplementText, Text, TfIdf

_CLASSES: tuple[type[Likelihood], ...] = (
    Gaussian,
    Kernel,
    Categorical,
    Bernoulli,
    Multinomial,
    Complement,
    Text,
    TfIdf,
    ComplementText,
    BernoulliText,
)
LIKELIHOODS = {likelihood.name: likelihood for likelihood in _CLASSES}
DEFAULT_LIKELIHOODS = {each.feature_type: each.name for each in (Gaussian, Categorical, Text)}
