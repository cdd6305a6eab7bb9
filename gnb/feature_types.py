"""The types of feature that data sets hold and likelihoods accept."""

from enum import StrEnum


class FeatureType(StrEnum):
    """A measurement or count, one of a set of values, or free text.

    Examples
    --------
    >>> FeatureType("text") is FeatureType.TEXT
    True
    """

    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
