"""Writing a file so that readers see either its old content or all of the new."""

import os
import uuid
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write `content` to a temporary file, then rename that to `path`.

    Parameters
    ----------
    path : path-like
        An existing file keeps its permissions, and a symbolic link is followed.
    content : bytes

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     write_atomically(f"{directory}/scores.csv", b"a,b")
    ...     os.listdir(directory)
    ['scores.csv']
    """
    if Path(path).exists() and not Path(path).is_file():
        Path(path).write_bytes(content)  # A pipe or a device must not be replaced.
        return
    target = Path(path).resolve()
    temporary_path = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if target.exists():
                temporary_path.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(target)
    except OSError as error:
        # Name the caller's path, not the temporary one.
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        if temporary_path.exists():
            temporary_path.unlink()
