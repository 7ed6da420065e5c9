"""Reading and replacing the files of a project."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from rules.errors import invalid
from rules.files.text import MAX_BYTES, check_size, decode

MAX_TEXT_BYTES = 10 * 2**20


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A user's file, or a refusal that says why it cannot be read."""
    try:
        check_size(path.stat().st_size, str(path), limit)
        return path.read_bytes()
    except OSError as error:
        raise invalid(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    return decode(read_file(path, MAX_TEXT_BYTES), str(path))


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place before moving any, so that a failure changes none."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            handle, name = tempfile.mkstemp(prefix=".redraft-", dir=target.parent)
            staged[target] = Path(name)
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(handle)
            _copy_permissions(target, staged[target])
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise invalid(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def _copy_permissions(target: Path, temporary: Path) -> None:
    if not target.exists():
        temporary.chmod(target.parent.stat().st_mode & 0o666)
    elif os.access(target, os.W_OK):
        shutil.copymode(target, temporary)
    else:
        raise invalid(f"{target} is read-only.")
