"""The presets that choose a likelihood for each type of feature."""

from collections.abc import Collection, Sequence
from enum import StrEnum

from gnb.data import Dataset
from gnb.errors import InputError, SettingsError
from gnb.feature_types import FeatureType
from gnb.i18n import N_, Message
from gnb.model import DEFAULT_LIKELIHOODS, LIKELIHOODS


class Variant(StrEnum):
    """The values are those of the URL parameter, and the message ids of the labels."""

    AUTOMATIC = N_("Automatic")
    GAUSSIAN = N_("Gaussian")
    KERNEL = N_("Kernel density")
    MULTINOMIAL = N_("Multinomial")
    COMPLEMENT = N_("Complement")
    BERNOULLI = N_("Bernoulli")
    CATEGORICAL = N_("Categorical")
    TFIDF = N_("TF-IDF")


_NUMBER, _CATEGORY, _TEXT = FeatureType
_PRESETS: dict[Variant, dict[FeatureType, str]] = {
    Variant.AUTOMATIC: DEFAULT_LIKELIHOODS,
    Variant.GAUSSIAN: {_NUMBER: "gaussian"},
    Variant.KERNEL: {_NUMBER: "kernel"},
    Variant.MULTINOMIAL: {_NUMBER: "multinomial", _TEXT: "text"},
    Variant.COMPLEMENT: {_NUMBER: "complement", _TEXT: "text-complement"},
    Variant.BERNOULLI: {_NUMBER: "bernoulli", _TEXT: "text-bernoulli"},
    Variant.CATEGORICAL: {_NUMBER: "categorical", _CATEGORY: "categorical"},
    Variant.TFIDF: {_TEXT: "tfidf"},
}


def assign_likelihoods(
    dataset: Dataset, features: Sequence[str], variant: Variant
) -> dict[str, str]:
    """Return the likelihood name of each feature that `variant` suits.

    Raises `SettingsError` if it suits none, or if a joint likelihood does not suit one.
    """
    preset, assigned = _PRESETS[variant], {}
    first_error: InputError | None = None
    for feature in features:
        feature_type = dataset.feature_types[feature]
        if feature_type not in preset:
            continue
        likelihood = LIKELIHOODS[preset[feature_type]]
        try:
            if feature_type is _NUMBER and variant is not Variant.AUTOMATIC:
                likelihood.validate_column(dataset.features[feature].to_numpy(), feature)
        except InputError as error:
            if likelihood.is_joint:
                raise SettingsError(error.message) from error
            first_error = first_error or error
        else:
            assigned[feature] = likelihood.name
    if not assigned:
        raise SettingsError(first_error.message if first_error else _describe_missing_type(variant))
    return assigned


def _describe_missing_type(variant: Variant) -> Message:
    if _NUMBER not in _PRESETS[variant]:
        return Message("variant_needs_text", "It needs free text, and this data has none.")
    return Message("variant_needs_numbers", "It needs numbers, and this data has none.")


def find_unsuited_features(
    dataset: Dataset, features: Sequence[str], variant: Variant
) -> list[str]:
    """Return the features that keep their automatic likelihood under `variant`."""
    assigned = assign_likelihoods(dataset, features, variant)
    return [feature for feature in features if feature not in assigned]


def find_smoothing_parameters(
    dataset: Dataset, variant: Variant, excluded_features: Collection[str] = ()
) -> list[str]:
    """Return the smoothing parameters that affect the model of `variant`."""
    features = [name for name in dataset.feature_types if name not in excluded_features]
    names = resolve_likelihoods(dataset, features, variant).values() if features else ()
    return sorted({LIKELIHOODS[name].smoothing_parameter for name in names}, reverse=True)


def resolve_likelihoods(
    dataset: Dataset, features: Sequence[str], variant: Variant
) -> dict[str, str]:
    """Return every feature's likelihood name: that of `variant`, or else the automatic one."""
    automatic = assign_likelihoods(dataset, features, Variant.AUTOMATIC)
    return automatic | assign_likelihoods(dataset, features, variant)
