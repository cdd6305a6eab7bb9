"""Models as versioned JSON files. Loading builds only our own classes, and executes nothing."""

import json
import os
import re
from pathlib import Path

from gnb.errors import ModelFileError
from gnb.i18n import Message
from gnb.model import BaseNaiveBayes
from gnb.persistence.atomic_write import write_atomically
from gnb.persistence.checksum import compute_checksums, has_valid_checksum
from gnb.persistence.json_values import JsonObject
from gnb.persistence.model_content import decode_model, encode_model

FORMAT = "gnb-model"
VERSION = 2
# Tools that sort keys write "format" first too, so the start of a file identifies it.
_SIGNATURE = re.compile(rb'"format"\s*:\s*"gnb-model"')
_SIGNATURE_LENGTH = 1_000
_DESERIALIZATION_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def save(model: BaseNaiveBayes, path: str | os.PathLike[str]) -> None:
    """Write a model file. An existing file is replaced only once the new one is complete.

    Parameters
    ----------
    model : BaseNaiveBayes
        A fitted instance of one of gnb's own estimators.
    path : path-like

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from gnb import GaussianNaiveBayes
    >>> with TemporaryDirectory() as directory:
    ...     save(GaussianNaiveBayes().fit([[0], [4]], ["a", "b"]), f"{directory}/model.json")
    ...     load(f"{directory}/model.json").predict([[3]]).tolist()
    ['b']
    """
    write_atomically(path, serialize_model(model))


def load(path: str | os.PathLike[str]) -> BaseNaiveBayes:
    """Read a model file.

    Parameters
    ----------
    path : path-like

    Returns
    -------
    BaseNaiveBayes
        A fitted model of the class that was saved.

    Raises
    ------
    ModelFileError
        If the file is damaged, is not a model, or has a newer format.

    Examples
    --------
    >>> import tempfile
    >>> from gnb import GaussianNaiveBayes
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     save(GaussianNaiveBayes().fit([[0], [4]], ["a", "b"]), Path(directory, "model.json"))
    ...     load(Path(directory, "model.json")).classes_.tolist()
    ['a', 'b']
    """
    return deserialize_model(Path(path).read_bytes())


def serialize_model(model: BaseNaiveBayes) -> bytes:
    """Return the content of the file that `save` writes.

    Parameters
    ----------
    model : BaseNaiveBayes

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> content = serialize_model(GaussianNaiveBayes().fit([[0], [4]], ["a", "b"]))
    >>> json.loads(content)["version"], deserialize_model(content).classes_.tolist()
    (2, ['a', 'b'])
    """
    stored = encode_model(model)
    document = {"format": FORMAT, "version": VERSION, **compute_checksums(stored), "model": stored}
    return json.dumps(document, allow_nan=False).encode()


def deserialize_model(content: bytes) -> BaseNaiveBayes:
    """Do what `load` does for a file's content. See `serialize_model` for an example.

    Parameters
    ----------
    content : bytes
    """
    document = _parse_document(content)
    try:
        if has_valid_checksum(document, content):
            return decode_model(_migrate_model(document["model"], document["version"]))
    except _DESERIALIZATION_ERRORS as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise ModelFileError(
            Message("invalid_model_content", "The model file is damaged: {cause}.", cause=cause)
        ) from None
    raise ModelFileError(
        Message(
            "checksum_mismatch",
            "The model file is damaged: its content does not match its checksum.",
        )
    )


def is_model_file(content: bytes) -> bool:
    """Return whether `content` starts like a model file, which may still be damaged.

    Parameters
    ----------
    content : bytes

    Examples
    --------
    >>> is_model_file(b'{"format": "gnb-model", "version": 2'), is_model_file(b"a,b")
    (True, False)
    """
    return _SIGNATURE.search(content, 0, _SIGNATURE_LENGTH) is not None


def _migrate_model(stored: JsonObject, version: int) -> JsonObject:
    """Return the `model` object of a file of format `version` in the current format."""
    if version == 1:
        # Readers of format 1 ignored unknown keys, so any under these names mean nothing.
        return stored | dict.fromkeys(("decision_rule", "rule_parameters", "metadata"))
    return stored


def _parse_document(content: bytes) -> JsonObject:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ModelFileError(
            Message(
                "invalid_json",
                "The file is damaged or is not a model: it is not JSON ({cause}).",
                cause=str(error),
            )
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError(
            Message("not_a_model_file", "The file is JSON, but not a model saved by gnb.")
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ModelFileError(
            Message(
                "invalid_format_version",
                "The model file is damaged: it has no valid format version.",
            )
        )
    if version > VERSION:
        raise ModelFileError(
            Message(
                "newer_format_version",
                "The model file has format version {version}, from a newer gnb. "
                "This one reads up to version {max_version}, so upgrade it.",
                version=version,
                max_version=VERSION,
            )
        )
    return document
