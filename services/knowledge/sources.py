"""What one caller may search, and a query that is ready to be ranked."""

from dataclasses import dataclass

from models.knowledge import KnowledgeBase
from rules.documents.passages import Piece
from rules.knowledge import SearchSettings
from services.knowledge.embedders import Embedder


@dataclass(frozen=True, slots=True)
class Source:
    id: str
    name: str
    settings: SearchSettings
    reader: str | None
    """The member whose access to documents counts. None for an editor, who reads all."""
    embedder: Embedder | None
    """None if the base has no vectors that a query could be compared with."""


@dataclass(frozen=True, slots=True)
class Searchable:
    organisation_id: str
    sources: tuple[Source, ...]
    fingerprint: str
    """It changes with anything that can change a result."""

    @property
    def paid(self) -> bool:
        """Whether a search calls a provider, and so needs a gateway."""
        return any(source.embedder and source.embedder.model for source in self.sources)


@dataclass(frozen=True, slots=True)
class Asked:
    """A query with what the embedding models made of it and of the temporary documents."""

    text: str
    vectors: dict[Embedder | None, bytes]
    extras: list[tuple[str, Piece]]
    extra_vectors: list[bytes]

    def vector_for(self, source: Source, base: KnowledgeBase) -> bytes | None:
        """None also if the base has moved to another model since the search was prepared."""
        same = source.embedder and source.embedder.fingerprint == base.embedder
        return self.vectors[source.embedder] if same else None
