"""The unfitted models that settings describe."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from gnb.data import Dataset
from gnb.errors import SettingsError
from gnb.experiment.settings import Settings
from gnb.experiment.variants import Variant, assign_likelihoods, resolve_likelihoods
from gnb.model import NaiveBayes, infer_likelihood_names
from gnb.model_selection import TunedNaiveBayes


def build_model(dataset: Dataset, settings: Settings, X_train: pd.DataFrame) -> NaiveBayes:
    """Return the model to fit on `X_train`, naming only the likelihoods that it would not infer.

    A named likelihood is one that tuning may not change, and that an exported script spells out.
    """
    features = X_train.columns.tolist()
    automatic = assign_likelihoods(dataset, features, Variant.AUTOMATIC)
    inferred = infer_likelihood_names(X_train)
    named = {
        feature: name
        for (feature, name), inferred_name in zip(automatic.items(), inferred, strict=True)
        if name != inferred_name
    }
    if settings.variant is not Variant.AUTOMATIC:
        named |= assign_likelihoods(dataset, features, settings.variant)
    is_uniform = len(named) == len(features) and len(set(named.values())) == 1
    likelihoods = named[features[0]] if is_uniform else named or None
    priors = (
        dict(zip(dataset.labels.categories.tolist(), settings.priors, strict=True))
        if isinstance(settings.priors, tuple)
        else settings.priors
    )
    if settings.is_tuned:
        return TunedNaiveBayes(likelihoods, priors=priors)
    return NaiveBayes(
        likelihoods,
        settings.alpha,
        priors=priors,
        var_smoothing=settings.var_smoothing,
        ddof=settings.ddof,
    )


class Candidate(NamedTuple):
    variant: Variant
    is_tuned: bool


def build_candidate_models(
    dataset: Dataset, settings: Settings, X: pd.DataFrame
) -> dict[Candidate, NaiveBayes]:
    """Return the model of `settings` first, then each distinct variant that suits the data."""
    candidates = [Candidate(settings.variant, settings.is_tuned)]
    candidates += [Candidate(variant, is_tuned=False) for variant in Variant]
    if not settings.is_tuned:
        candidates.append(Candidate(Variant.AUTOMATIC, is_tuned=True))
    models, signatures = {}, []
    for candidate in candidates:
        with suppress(SettingsError):
            likelihoods = resolve_likelihoods(dataset, X.columns.tolist(), candidate.variant)
            if (signature := (likelihoods, candidate.is_tuned)) not in signatures:
                signatures.append(signature)
                varied = replace(settings, variant=candidate.variant, is_tuned=candidate.is_tuned)
                models[candidate] = build_model(dataset, varied, X)
    return models
