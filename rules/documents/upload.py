"""A file that was read, and is ready to be stored in a knowledge base."""

import hashlib
from dataclasses import dataclass

from rules.documents.reading import FORMATS, format_of, read_text
from rules.errors import invalid
from rules.knowledge import DocumentFormat
from rules.values import storable

MAX_NAME = 500


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    format: DocumentFormat
    size: int
    checksum: str
    text: str


def checksum_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_upload(name: str, data: bytes) -> Upload:
    """The name's ending tells the format. Reading a PDF is slow, so do it outside a write."""
    name = storable(name).strip()
    if len(name) > MAX_NAME:
        raise invalid(f"A document's name has at most {MAX_NAME} characters.", "name")
    kind = format_of(name)
    if kind is None:
        raise invalid(f"The name '{name}' must end in one of {', '.join(FORMATS)}.", "name")
    return Upload(name, kind, len(data), checksum_of(data), read_text(name, data, kind))
