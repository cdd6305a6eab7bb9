"""Model files."""

from gnb.persistence.atomic_write import write_atomically
from gnb.persistence.metadata import (
    HeldOutScore,
    InputRange,
    ModelMetadata,
    ScoringScheme,
    attach_metadata,
    get_metadata,
)
from gnb.persistence.model_file import deserialize_model, is_model_file, load, save, serialize_model

__all__ = [
    "HeldOutScore",
    "InputRange",
    "ModelMetadata",
    "ScoringScheme",
    "attach_metadata",
    "deserialize_model",
    "get_metadata",
    "is_model_file",
    "load",
    "save",
    "serialize_model",
    "write_atomically",
]
