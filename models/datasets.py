"""Datasets, and cases with the versions in which each wording holds."""

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.columns import Record, Resource, choice, identifier, reference, text, value
from rules.cases import CaseContent, Split
from rules.datasets import DatasetSettings


class Dataset(Resource, table=True):
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("set")
    agent_id: str | None = reference("agent", default=None, index=True)
    knowledge_base_id: str | None = reference("knowledge_base", default=None, index=True)
    """Set instead of `agent_id` when the cases test a search."""
    version: int = 0
    settings: DatasetSettings = value(DatasetSettings)
    applied: str | None = None
    """The fingerprint of the settings that the project file last held."""


class DatasetVersion(Record, table=True):
    __tablename__ = "dataset_version"
    __table_args__ = (UniqueConstraint("dataset_id", "number"),)

    id: str = identifier("dsv")
    dataset_id: str = reference("dataset")
    number: int
    added: int
    changed: int
    removed: int
    created_by: str = reference("member")


class Case(SQLModel, table=True):
    """What stays the same through all wordings of a case."""

    __tablename__ = "dataset_case"
    __table_args__ = (UniqueConstraint("dataset_id", "key"),)

    id: str = identifier("cas")
    dataset_id: str = reference("dataset")
    key: str = text()
    """The id that the user gave it, or one made from its question."""
    split: Split = choice(Split)
    source_run_id: str | None = Field(default=None, index=True)
    keep_working: bool = False
    """It stands for the ordinary conversations, which a change must not break."""
    reviewed: bool = True
    """A person entered, imported or confirmed it."""
    applied: str | None = None
    """The fingerprint of the wording that the project file last held, if it came from there."""


class CaseRevision(SQLModel, table=True):
    """One wording, which holds from version `since` up to, and not in, version `until`."""

    __tablename__ = "case_revision"
    __table_args__ = (Index(None, "dataset_id", "case_id"),)

    id: str = identifier("rev")
    dataset_id: str = reference("dataset")
    case_id: str = reference("dataset_case", index=True)
    since: int
    until: int | None = None
    content: CaseContent = value(CaseContent)
    fingerprint: str
    input_key: str
