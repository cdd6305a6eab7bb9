"""All options by URL parameter, collected from `shared` and each page's module."""

from importlib import import_module

from gnb.ui.options import shared
from gnb.ui.options.types import DataOption, Option
from gnb.ui.pages import Page

_MODULES = [shared, *(import_module(f"gnb.ui.options.{page.name.lower()}") for page in Page)]
_DEFINITIONS = [
    *(value for module in _MODULES for value in vars(module).values()),
    *shared.SMOOTHING.values(),
    *shared.PRIOR_WEIGHTS,
]
OPTIONS = {each.name: each for each in _DEFINITIONS if isinstance(each, Option)}
DATA_OPTIONS = {each.name: each for each in _DEFINITIONS if isinstance(each, DataOption)}
