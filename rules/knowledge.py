"""The settings of a knowledge base, the metadata of documents, and what a search finds."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rules.values import Name, Text, Value

Scalar = bool | int | float | Annotated[Text, Field(max_length=1000)]
Metadata = dict[str, Scalar | list[Scalar]]


class DocumentFormat(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    HTML = "html"
    PDF = "pdf"


class EmbeddingState(StrEnum):
    COMPLETE = "complete"
    RUNNING = "running"
    WAITING = "waiting"
    """For a person to confirm the estimate."""
    STOPPED = "stopped"
    KEYWORDS_ONLY = "keywords_only"


class SearchSettings(Value):
    embedding_model: Name | None = None
    """The name of a model profile. None means the local model."""
    keywords_only: bool = False
    passage_characters: Annotated[int, Field(ge=200, le=6000)] = 1000
    min_similarity: Annotated[float, Field(ge=0, le=1)] = 0.35
    """From this cosine similarity on, a passage is relevant whatever its words."""


class Labelled(Value):
    """Metadata, or a filter on it."""

    metadata: Annotated[Metadata, Field(max_length=100)] = Field(default_factory=dict)


def matches(metadata: Metadata, filters: Metadata) -> bool:
    """Every key of the filter must hold, and a list on either side stands for any of its items."""
    return all(_texts(wanted) & _texts(metadata.get(key, [])) for key, wanted in filters.items())


def _texts(value: Scalar | list[Scalar]) -> set[str]:
    return {str(each).casefold() for each in (value if isinstance(value, list) else [value])}


@dataclass(frozen=True, slots=True)
class Hit:
    document: str
    """The document's name."""
    document_id: str | None
    """None for a temporary document."""
    base: str | None
    heading: str
    text: str
    score: float
    relevant: bool


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    """The best passages, best first, relevant or not."""
    notices: tuple[str, ...] = ()
    """Why the search went by keywords alone, wholly or in part."""

    @property
    def passages(self) -> list[Hit]:
        """The relevant hits. Without any, the search found nothing."""
        return [hit for hit in self.hits if hit.relevant]
