"""Data sets and experiments that several tests share."""

import pandas as pd

from gnb.data import Dataset, load_builtin
from gnb.experiment import Settings, SplitSettings, run_experiment
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import get_row


def make_dataset(X, y, **attributes):
    features = pd.DataFrame(X).rename(columns=str)
    return Dataset("Sample", features.set_axis(features.index + 1), pd.Categorical(y), **attributes)


def make_experiment(data, **settings):
    """Run on a Dataset or a built-in name. Fields of SplitSettings may be given directly."""
    split = {name: settings.pop(name) for name in SplitSettings._fields if name in settings}
    dataset = load_builtin(data) if isinstance(data, str) else data
    return run_experiment(dataset, Settings(**{"split": SplitSettings(**split), **settings}))


def explain_row(experiment, index):
    return LocalExplanation(experiment.model, get_row(experiment.all_rows.X, index))
