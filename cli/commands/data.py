"""Commands that move cases and runs in and out."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.options import AgentName, Json, group

app = typer.Typer()
datasets = group(app, "dataset", "Import and export test questions.")
runs = group(app, "runs", "Import an agent's conversations.")

DatasetName = Annotated[str, typer.Argument(metavar="NAME", help="The dataset's name.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, JSONL or xlsx.")]


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


@datasets.command("import")
def import_dataset(
    name: DatasetName,
    file: File,
    agent: Annotated[
        str | None, typer.Option(help="The agent of a new dataset, if there are several.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a file's cases, all or none, and update those with a known id."""
    from cli import session
    from cli.output import finish, out, show_notes
    from cli.project.disk import read_file
    from rules.files.cases import read_cases
    from services.datasets.catalogue import find_or_create
    from services.datasets.files import import_cases

    loaded = read_cases(read_file(file), file.name)
    with session.writing() as tx:
        dataset = find_or_create(tx, name, agent)
        edited = import_cases(tx, dataset.id, loaded.records, file.name)
    edited.notes += loaded.notes
    show_notes(edited.notes)
    document = {"dataset": name, "version": dataset.version, **asdict(edited)}
    finish(as_json, document, lambda: out.say(f"{name} v{dataset.version}, {edited.describe()}"))


@datasets.command("export")
def export_dataset(
    name: DatasetName,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.CSV,
    as_json: Json = False,
) -> None:
    """Print the cases with their split, as a file that imports back unchanged."""
    from cli import session
    from cli.output import finish
    from models.datasets import Dataset
    from services.access.policy import named
    from services.datasets.files import export_cases

    with session.writing() as tx:
        content = export_cases(tx, named(tx, Dataset, name).id, form.value)
    document = {"dataset": name, "format": form, "content": content}
    finish(as_json, document, lambda: typer.echo(content.encode(), nl=False))


@runs.command("import")
def import_runs(name: AgentName, file: File, as_json: Json = False) -> None:
    """Record a file's runs and ratings. Those already there are skipped."""
    from cli import session
    from cli.output import finish, out, show_notes
    from cli.project.disk import read_file
    from models.agents import Agent
    from rules.files.runs import read_runs
    from services.access.policy import named
    from services.runs.recording import record_runs

    loaded = read_runs(read_file(file), file.name)
    with session.writing() as tx:
        recorded = record_runs(tx, named(tx, Agent, name).id, loaded.records)
    recorded.notes += loaded.notes
    show_notes(recorded.notes)
    finish(as_json, recorded, lambda: out.say(f"{name}, {recorded.describe()}"))
