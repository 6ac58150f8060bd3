"""Writing any file safely: either the whole new one is there afterwards, or the old one is."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from core.errors import ExperimentError
from core.stopping import check_stop


@contextmanager
def replacing(path: Path, encoding: str | None = None) -> Iterator[IO[Any]]:
    """A file to write to, of text if it has an encoding. It takes the place of `path` only once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise ExperimentError("cannot be written: it is read-only", source=path)
        try:
            with draft.open("x", encoding=encoding, newline="") if encoding else draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            check_stop()
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as fault:
        raise ExperimentError(f"cannot be written: {fault.strerror}", source=path) from None


def write_safely(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
