"""A data set and settings in; the split, the fitted model and its test predictions out."""

from gnb.experiment.models import Candidate, build_candidate_models, build_model
from gnb.experiment.run import Experiment, predict_held_out, run_experiment
from gnb.experiment.saved_model import build_saved_model, open_saved_model
from gnb.experiment.settings import Settings, SplitSettings
from gnb.experiment.variants import Variant, find_smoothing_parameters, find_unsuited_features

__all__ = [
    "Candidate",
    "Experiment",
    "Settings",
    "SplitSettings",
    "Variant",
    "build_candidate_models",
    "build_model",
    "build_saved_model",
    "find_smoothing_parameters",
    "find_unsuited_features",
    "open_saved_model",
    "predict_held_out",
    "run_experiment",
]
