"""The files that a project file names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from cli.project.disk import read_text
from cli.project.entries import mapping_at
from rules.errors import Refusal
from rules.files.yaml_document import Document

T = TypeVar("T")


def named_file(document: Document, *path: str) -> Path | None:
    """The file that the key at this path names, if it is set."""
    if (name := mapping_at(document, *path[:-1]).get(path[-1])) is None:
        return None
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise document.refusal(path, "must be the path of a file")
    return Path(document.name).parent / name.replace("\\", "/")


def read_lines(file: Path) -> str:
    """Line endings are those of the checkout, and must not make a different text."""
    return read_text(file).replace("\r\n", "\n")


def from_file(read: Callable[[Path], T], document: Document, *path: str) -> T | None:
    file = named_file(document, *path)
    try:
        return None if file is None else read(file)
    except Refusal as refusal:
        raise document.refusal(path, refusal.message) from None


def with_text(
    document: Document, path: tuple[str, str], key: str, read: Callable[[Path], str]
) -> dict[str, Any]:
    """The mapping at a path, with the text of `KEY_file` under `KEY`."""
    data = mapping_at(document, *path)
    data.pop(f"{key}_file", None)
    if (text := from_file(read, document, *path, f"{key}_file")) is not None:
        if key in data:
            raise document.refusal(path, f"set {key} or {key}_file, not both")
        data[key] = text
    return data
