"""The knowledge bases, skills and context files of a project file."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from cli.project.disk import read_file
from cli.project.entries import checked, mapping_at, take
from cli.project.files import from_file, read_lines, with_text
from rules.documents.reading import MAX_BYTES, format_of
from rules.documents.upload import read_upload
from rules.errors import invalid
from rules.files.text import listed
from rules.files.yaml_document import Document
from rules.knowledge import SearchSettings
from rules.project import BodyEntry, DocumentEntry, KnowledgeEntry

_OWN_KEYS = ("description", "metadata")


def body_entry(
    document: Document, section: str, name: str, read: Callable[[Path], str] = read_lines
) -> BodyEntry:
    path = (section, name)
    data = with_text(document, path, "body", read)
    return checked(BodyEntry, data, document, path, also=["body_file"])


def knowledge_entry(document: Document, name: str, notes: list[str]) -> KnowledgeEntry:
    path = ("knowledge", name)
    data = mapping_at(document, *path)
    own = take(data, _OWN_KEYS)
    data.pop("documents", None)
    settings = checked(SearchSettings, data, document, path, also=("documents", *_OWN_KEYS))
    entry = checked(KnowledgeEntry, own | {"settings": settings}, document, path)
    found = from_file(lambda at: tuple(_documents(at, entry, notes)), document, *path, "documents")
    return entry.model_copy(update={"documents": found})


def _documents(root: Path, entry: KnowledgeEntry, notes: list[str]) -> Iterator[DocumentEntry]:
    files = dict(_files_below(root, "")) if root.is_dir() else {root.name: root}
    skipped = []
    for name, file in files.items():
        data = read_file(file, MAX_BYTES) if format_of(name) or file == root else b""
        if not data.strip():
            skipped.append(name)
            continue
        fitting = [
            given for glob, given in (entry.metadata or {}).items() if fnmatchcase(name, glob)
        ]
        metadata = {key: value for given in fitting for key, value in given.items()}
        yield DocumentEntry(read_upload(name, data), None if entry.metadata is None else metadata)
    if skipped:
        notes.append(f"Left out of {root}, as empty or of another format: {listed(skipped, 10)}.")


def _files_below(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    """A folder that cannot be listed is refused, or its documents would count as removed."""
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise invalid(f"{folder} cannot be read: {error.strerror}.") from None
    for child in children:
        if child.name.startswith("."):
            continue
        if child.is_dir() and not child.is_symlink():
            yield from _files_below(child, f"{prefix}{child.name}/")
        else:
            yield prefix + child.name, child
