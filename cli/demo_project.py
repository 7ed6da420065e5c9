"""The bundled example as a project, under names that leave the user's own things alone."""

import os
from decimal import Decimal
from pathlib import Path

from pydantic import SecretStr

from cli.project.keys import key_variables
from cli.project.load import load_project
from rules.errors import invalid
from rules.project import AgentEntry, ModelEntry, Project
from rules.spec import ModelSettings

FILE = Path(__file__).with_name("example") / "redraft.yaml"
PREFIX = "demo-"
MODEL = f"{PREFIX}model"


def demo_project(model: str | None, base_url: str | None) -> Project:
    project = load_project(FILE, {})
    (bundled,) = project.models.values()
    datasets = {
        PREFIX + name: entry.model_copy(update={"agent": f"{PREFIX}{entry.agent}"})
        for name, entry in project.datasets.items()
    }
    return Project(
        models={MODEL: _chosen(model, base_url) if model else bundled},
        agents={PREFIX + n: _on_model(entry, bool(model)) for n, entry in project.agents.items()},
        datasets=datasets,
    )


def _on_model(entry: AgentEntry, chosen: bool) -> AgentEntry:
    """The example's token limit suits its small model, and would cut off one that reasons."""
    changes: dict[str, object] = {"model": MODEL}
    if chosen:
        changes["model_settings"] = ModelSettings(temperature=entry.spec.model_settings.temperature)
    return entry.model_copy(update={"spec": entry.spec.model_copy(update=changes)})


def _chosen(model: str, base_url: str | None) -> ModelEntry:
    provider, _, name = model.partition(":")
    if not provider or not name:
        raise invalid("Give the model as PROVIDER:NAME, such as openai:gpt-5-mini.")
    price = Decimal(0) if base_url else None
    entry = ModelEntry(
        provider=provider.lower(),
        model=name,
        base_url=base_url,
        input_price=price,
        output_price=price,
    )
    variables = key_variables(entry)
    key = next(filter(None, map(os.environ.get, variables)), "")
    if variables and not key:
        raise invalid(f"Set {variables[0]} to the key for {model}.")
    return entry.model_copy(update={"api_key": SecretStr(key.strip())})
