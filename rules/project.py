"""A project file, with every file and variable that it names already read."""

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from rules.cases import CaseRecord
from rules.conversation import RunRecord
from rules.datasets import DatasetSettings
from rules.money import MAX_USD
from rules.spec import Spec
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


class AgentEntry(Value):
    spec: Spec
    monthly_budget_usd: Usd | None = None
    assistant_budget_usd: Usd | None = None
    runs: tuple[RunRecord, ...] = ()


class DatasetEntry(Value):
    agent: Name
    cases: tuple[CaseRecord, ...] | None = None
    """None when the entry names no case file, which leaves the stored cases alone."""
    settings: DatasetSettings = DatasetSettings()


class Project(Value):
    models: dict[Name, ModelEntry] = Field(default_factory=dict)
    agents: dict[Name, AgentEntry] = Field(default_factory=dict)
    datasets: dict[Name, DatasetEntry] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What the user should hear about, such as an unknown column or an unset variable."""
