"""Writes a project to start from."""

import os
from pathlib import Path

from cli.project.disk import replace_files
from rules.errors import conflict, invalid

_STARTER = Path(__file__).with_name("starter")


def write_starter(folder: Path) -> list[Path]:
    """Writes all of the starter's files, or none if one of them is there already."""
    contents = {folder / file.name: file.read_bytes() for file in sorted(_STARTER.iterdir())}
    if taken := [path.name for path in contents if os.path.lexists(path)]:
        raise conflict(f"{folder} already has {', '.join(taken)}, so nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise invalid(f"The folder {folder} cannot be created: {error.strerror}.") from None
    replace_files(contents)
    return list(contents)
