"""Tools that propose a change. It passes every check, and waits for a person."""

from typing import Any

from pydantic import Field

from models.agents import Agent
from rules.changes.policy import RULES
from rules.evidence import SettingProposal, TextProposal
from rules.values import Text, Value
from services.access.policy import named
from services.architect.reading import OfAgent, evidence_for
from services.architect.results import describe
from services.architect.tool import Tool
from services.suggestions.evidence import labelled
from services.suggestions.proposals import propose
from services.suggestions.sources import record_sources, sources_of
from services.work.transaction import Tx


class Quoted(Value):
    run: Text = Field(description="The `run` of an answer from read_evidence.")
    text: Text = Field(description="Words from it, exactly as they stand there.")


class Reasoned(OfAgent):
    rationale: Text
    expected_effect: Text = ""
    quotes: tuple[Quoted, ...] = ()

    def proposal(self) -> dict[str, Any]:
        cited = [{"label": each.run, "text": each.text} for each in self.quotes]
        return self.model_dump(exclude={"agent", "quotes"}) | {"citations": cited}


class TextChange(Reasoned):
    passage: Text = Field(description="The text to replace. Empty adds to the end.")
    occurrence: int | None = Field(default=None, description="Which one, from 1, if it repeats.")
    replacement: Text


class SettingChange(Reasoned):
    setting: Text = Field(description=f"One of: {', '.join(sorted(RULES))}.")
    target: Text | None = Field(default=None, description="The tool, specialist or resource.")
    value: Any = Field(description="True binds, adds or requires, and false takes away.")


def propose_change(tx: Tx, asked: TextChange) -> dict[str, Any]:
    """Propose the smallest change to one passage of an agent's instructions. A person decides."""
    return _propose(tx, asked.agent, TextProposal.parse(asked.proposal()))


def propose_setting(tx: Tx, asked: SettingChange) -> dict[str, Any]:
    """Propose a tool's name or description, or a part of the configuration. A person decides."""
    return _propose(tx, asked.agent, SettingProposal.parse(asked.proposal()))


def _propose(tx: Tx, name: str, proposal: TextProposal | SettingProposal) -> dict[str, Any]:
    """Its author may have read all the evidence, so all of it is a source, quoted or not."""
    agent = named(tx, Agent, name)
    suggestion = propose(tx, agent.id, proposal)
    read = [*sources_of(tx, suggestion.id), *evidence_for(tx, agent)[1]]
    record_sources(tx, suggestion.id, labelled(list({each.run_id: each for each in read}.values())))
    return describe(suggestion)


PROPOSING: tuple[Tool[Any], ...] = (
    Tool(propose_change, TextChange),
    Tool(propose_setting, SettingChange),
)
