"""What Redraft itself can add to an agent. Each capability is the settings that it takes."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from rules.knowledge import Metadata
from rules.matching import matcher
from rules.redaction import credentials
from rules.values import Text, Value

SEARCH_TOOL = "search_knowledge"
SKILL_TOOL = "load_skill"
FETCH_TOOL = "fetch_page"
REMEMBER_TOOL = "remember"
FORGET_TOOL = "forget"
BUILT_IN_TOOLS = (SEARCH_TOOL, SKILL_TOOL, FETCH_TOOL, REMEMBER_TOOL, FORGET_TOOL)


def _found_by(pattern: str) -> Callable[[str], bool]:
    return matcher(f"(?i){pattern}")


def _valid_pattern(pattern: str) -> str:
    _found_by(pattern)
    return pattern


Pattern = Annotated[Text, Field(min_length=1, max_length=1000), AfterValidator(_valid_pattern)]
Domain = Annotated[
    str, StringConstraints(to_lower=True, max_length=253, pattern=r"^[\w-]+(\.[\w-]+)*$")
]


class Capability(Value):
    writing_tools: ClassVar[tuple[str, ...]] = ()
    """Its tools that change something."""
    quality_settings: ClassVar[tuple[str, ...]] = ()
    """Its settings that affect how well the agent answers, and not what it can reach."""


class KnowledgeSearch(Capability):
    quality_settings = ("limit",)

    limit: Annotated[int, Field(gt=0, le=50)] = 5
    filters: Metadata = Field(default_factory=dict, max_length=100)


class Compaction(Capability):
    quality_settings = ("after_tokens", "keep_turns")

    after_tokens: Annotated[int, Field(ge=100, le=10_000_000)] = 6000
    keep_turns: Annotated[int, Field(ge=0, le=1000)] = 4


class Guardrails(Capability):
    blocked_input: tuple[Pattern, ...] = Field(default=(), max_length=100)
    blocked_output: tuple[Pattern, ...] = Field(default=(), max_length=100)
    block_credentials: bool = True
    """Block an answer that holds something shaped like a key or a password."""
    message: Annotated[Text, Field(max_length=2000)] = "I cannot help with that."

    def objection_to_input(self, text: str) -> str | None:
        return _objection("question", self.blocked_input, text)

    def objection_to_output(self, text: str) -> str | None:
        if self.block_credentials and credentials(text):
            return "The answer holds a credential."
        return _objection("answer", self.blocked_output, text)


def _objection(what: str, patterns: tuple[str, ...], text: str) -> str | None:
    """It names a pattern by number, since whoever asked can read the reason."""
    for number, pattern in enumerate(patterns, 1):
        if _found_by(pattern)(text):
            return f"The {what} matches blocked pattern {number}."
    return None


class Delegation(Capability):
    quality_settings = ("share_history",)

    share_history: bool = False
    max_calls: Annotated[int, Field(gt=0, le=20)] = 4
    """How often specialists may be asked in one run."""


class PageFetch(Capability):
    quality_settings = ("max_characters",)

    allowed_domains: tuple[Domain, ...] = Field(min_length=1, max_length=200)
    """Each stands for its subdomains too."""
    max_characters: Annotated[int, Field(ge=100, le=200_000)] = 12_000

    def allows(self, host: str) -> bool:
        return any(f".{host.lower()}".endswith(f".{domain}") for domain in self.allowed_domains)


class Memory(Capability):
    writing_tools = (REMEMBER_TOOL, FORGET_TOOL)
    quality_settings = ("limit",)

    limit: Annotated[int, Field(gt=0, le=200)] = 30
    """How many of a user's latest notes are in the prompt."""


class Capabilities(Value):
    """Search and specialists are on when something is bound. Their entries only tune them."""

    knowledge_search: KnowledgeSearch | None = None
    compaction: Compaction | None = None
    guardrails: Guardrails | None = None
    specialists: Delegation | None = None
    page_fetch: PageFetch | None = None
    memory: Memory | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, data: Any) -> Any:
        """A list of names, or `true` and `false` in place of settings."""
        if isinstance(data, list):
            return {str(name): {} for name in data}
        if isinstance(data, dict):
            return {name: {} if on is True else on for name, on in data.items() if on is not False}
        return data


CAPABILITIES: dict[str, type[Capability]] = {
    "knowledge_search": KnowledgeSearch,
    "compaction": Compaction,
    "guardrails": Guardrails,
    "specialists": Delegation,
    "page_fetch": PageFetch,
    "memory": Memory,
}
