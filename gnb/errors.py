"""Errors that name a cause which the user can correct. Any other exception is a bug."""

from gnb.i18n import Message


class GnbError(ValueError):
    """Base class. `code` is the code of the `Message`, or None for a plain string."""

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = message
        self.code = message.code if isinstance(message, Message) else None


class DataError(GnbError):
    """A file or table that cannot be used.

    Examples
    --------
    >>> DataError(Message("empty_file", "The file is empty. Save it with its rows.")).code
    'empty_file'
    """


class InputError(GnbError):
    """An invalid `X`, `y` or parameter of an estimator."""


class SplitError(GnbError):
    """A train/test split or a set of folds that cannot be made."""


class SettingsError(GnbError):
    """Settings that do not suit the data set."""


class ModelFileError(GnbError):
    """A file that holds no usable model."""
