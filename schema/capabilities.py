"""The settings of capabilities, to read and to write."""

import strawberry
from strawberry.scalars import JSON

from schema.views import field, optional

_LIMIT = "The most passages from one search."
_FILTERS = "Only documents that match these filters are searched."
_AFTER = "The length of a history, in tokens, above which its older turns are summarised."
_KEEP = "How many of the latest turns stay as they are."
_INPUT = "Regular expressions that block a question, in any letter case."
_OUTPUT = "Regular expressions that block an answer, in any letter case."
_CREDENTIALS = "Whether an answer that holds a key or a password is blocked."
_MESSAGE = "What the user is told instead."
_HISTORY = "Whether specialists see the conversation, beside their task."
_CALLS = "How often specialists may be asked in one run."
_DOMAINS = "The domains that may be read, with their subdomains."
_CHARACTERS = "How much of a page the model gets."
_NOTES = "How many of a user's latest notes are in the prompt."


@strawberry.type(description="How bound knowledge bases are searched.")
class KnowledgeSearchSettings:
    limit: int = field(_LIMIT)
    filters: JSON = field(_FILTERS)


@strawberry.input(description="How bound knowledge bases are searched.")
class KnowledgeSearchInput:
    limit: int | None = optional(_LIMIT)
    filters: JSON | None = optional(_FILTERS)


@strawberry.type(description="When a long conversation is summarised.")
class CompactionSettings:
    after_tokens: int = field(_AFTER)
    keep_turns: int = field(_KEEP)


@strawberry.input(description="When a long conversation is summarised.")
class CompactionInput:
    after_tokens: int | None = optional(_AFTER)
    keep_turns: int | None = optional(_KEEP)


@strawberry.type(description="Which questions and answers are blocked.")
class GuardrailSettings:
    blocked_input: list[str] = field(_INPUT)
    blocked_output: list[str] = field(_OUTPUT)
    block_credentials: bool = field(_CREDENTIALS)
    message: str = field(_MESSAGE)


@strawberry.input(description="Which questions and answers are blocked.")
class GuardrailsInput:
    blocked_input: list[str] | None = optional(_INPUT)
    blocked_output: list[str] | None = optional(_OUTPUT)
    block_credentials: bool | None = optional(_CREDENTIALS)
    message: str | None = optional(_MESSAGE)


@strawberry.type(description="How specialists are asked.")
class DelegationSettings:
    share_history: bool = field(_HISTORY)
    max_calls: int = field(_CALLS)


@strawberry.input(description="How specialists are asked.")
class DelegationInput:
    share_history: bool | None = optional(_HISTORY)
    max_calls: int | None = optional(_CALLS)


@strawberry.type(description="Which web pages the agent may read.")
class PageFetchSettings:
    allowed_domains: list[str] = field(_DOMAINS)
    max_characters: int = field(_CHARACTERS)


@strawberry.input(description="Which web pages the agent may read.")
class PageFetchInput:
    allowed_domains: list[str] | None = optional(_DOMAINS)
    max_characters: int | None = optional(_CHARACTERS)


@strawberry.type(description="How the agent's notes about a user are recalled.")
class MemorySettings:
    limit: int = field(_NOTES)


@strawberry.input(description="How the agent's notes about a user are recalled.")
class MemoryInput:
    limit: int | None = optional(_NOTES)


@strawberry.type(description="What Redraft adds to an agent.")
class Capabilities:
    knowledge_search: KnowledgeSearchSettings | None = field("Null searches with the defaults.")
    compaction: CompactionSettings | None = field("Null if it is off.")
    guardrails: GuardrailSettings | None = field("Null if it is off.")
    specialists: DelegationSettings | None = field("Null asks them with the defaults.")
    page_fetch: PageFetchSettings | None = field("Null if it is off.")
    memory: MemorySettings | None = field("Null if it is off.")


@strawberry.input(description="An object, even an empty one, turns one on. Null turns it off.")
class CapabilitiesInput:
    knowledge_search: KnowledgeSearchInput | None = optional("On when a knowledge base is bound.")
    compaction: CompactionInput | None = optional("Summarises long conversations.")
    guardrails: GuardrailsInput | None = optional("Blocks questions and answers.")
    specialists: DelegationInput | None = optional("On when the spec names a specialist.")
    page_fetch: PageFetchInput | None = optional("Reads web pages.")
    memory: MemoryInput | None = optional("Keeps notes about each user.")


@strawberry.type(description="What a capability declares about itself.")
class CapabilityKind:
    name: str = field("Its key in a project file.")
    writing_tools: list[str] = field("Its tools that change something.")
    quality_settings: list[str] = field("Its settings that affect quality, and not reach.")
