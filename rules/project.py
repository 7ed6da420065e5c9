"""A project file, with every file and variable that it names already read."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from rules.cases import CaseRecord
from rules.connections import EndpointEntry, McpServerEntry
from rules.conversation import RunRecord
from rules.datasets import DatasetSettings
from rules.documents.upload import Upload
from rules.knowledge import Metadata, SearchSettings
from rules.money import MAX_USD
from rules.releases import EnvironmentEntry, SuiteEntry
from rules.spec import Body, Description, Spec
from rules.values import Name, Text, Value

Usd = Annotated[Decimal, Field(ge=0, le=MAX_USD)]


class ModelEntry(Value):
    provider: Annotated[Text, AfterValidator(str.lower)] = Field(min_length=1, max_length=100)
    model: Text = Field(min_length=1, max_length=500)
    base_url: Text | None = None
    api_key: SecretStr | None = None
    """None when no variable held one; a key stored earlier may still serve."""
    api_key_env: Text | None = None
    """The variable that the key was looked for in."""
    input_price: Usd | None = None
    output_price: Usd | None = None
    """Both prices are per million tokens."""
    context_tokens: int | None = Field(default=None, gt=0, lt=2**31)


class BodyEntry(Value):
    """A skill or a context file."""

    description: Description = ""
    body: Body


Place = tuple[str, str]
"""A section of the file, and a name in it."""
Pulled = Spec | BodyEntry


@dataclass(frozen=True, slots=True)
class DocumentEntry:
    upload: Upload
    metadata: Metadata | None
    """None leaves the stored metadata alone."""


class KnowledgeEntry(Value):
    description: Description = ""
    settings: SearchSettings = SearchSettings()
    metadata: dict[Text, Metadata] | None = None
    """By a pattern for the documents' names."""
    documents: tuple[DocumentEntry, ...] | None = None
    """None when the entry names no folder, which leaves the stored documents alone."""


class AgentEntry(Value):
    spec: Spec
    monthly_budget_usd: Usd | None = None
    assistant_budget_usd: Usd | None = None
    runs: tuple[RunRecord, ...] = ()
    environments: dict[Name, EnvironmentEntry] = Field(default_factory=dict)
    suites: dict[Name, SuiteEntry] = Field(default_factory=dict)


class DatasetEntry(Value):
    agent: Name | None = None
    knowledge: Name | None = None
    """In place of an agent, for cases that test the search."""
    cases: tuple[CaseRecord, ...] | None = None
    """None when the entry names no case file, which leaves the stored cases alone."""
    settings: DatasetSettings = DatasetSettings()


class Project(Value):
    models: dict[Name, ModelEntry] = Field(default_factory=dict)
    mcp_servers: dict[Name, McpServerEntry] = Field(default_factory=dict)
    endpoints: dict[Name, EndpointEntry] = Field(default_factory=dict)
    knowledge: dict[Name, KnowledgeEntry] = Field(default_factory=dict)
    skills: dict[Name, BodyEntry] = Field(default_factory=dict)
    context_files: dict[Name, BodyEntry] = Field(default_factory=dict)
    agents: dict[Name, AgentEntry] = Field(default_factory=dict)
    datasets: dict[Name, DatasetEntry] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What the user should hear about, such as an unknown column or an unset variable."""
