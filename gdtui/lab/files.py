"""Writing a file whole or not at all."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdtui.lab.source import Source
from gdtui.messages import InputError


@contextmanager
def replacing(
    path: Path, private: bool = False, encoding: str = "utf-8"
) -> Iterator[io.TextIOWrapper]:
    """A file that takes the path's place once it is complete."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".gdtui-{os.urandom(6).hex()}.part")
        usual = target.stat().st_mode & 0o777 if target.exists() else 0o666
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "it is read-only")
        descriptor = os.open(
            draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else usual
        )
        try:
            with open(descriptor, "w", encoding=encoding, errors="replace", newline="") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            draft.replace(target)
        finally:
            with suppress(FileNotFoundError):
                draft.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def check_not_the_data(path: Path, source: Source) -> None:
    with suppress(OSError):
        if isinstance(source.origin, Path) and path.samefile(source.origin):
            raise InputError(f"{path} is the data, which is never written to. Choose another name.")
