"""Commands that write cases, and move cases and runs in and out."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.options import AgentName, Json, Yes, group

app = typer.Typer()
datasets = group(app, "dataset", "Write, review, import and export test questions.")
runs = group(app, "runs", "Import an agent's conversations.")

DatasetName = Annotated[str, typer.Argument(metavar="NAME", help="The dataset's name.")]
Keys = Annotated[list[str], typer.Argument(metavar="ID...", help="The ids of the cases.")]
File = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="CSV, JSONL, xlsx, or a file of Langfuse or promptfoo."),
]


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
    knowledge: Annotated[
        str | None, typer.Option(help="The knowledge base whose search a new dataset tests.")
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
        dataset = find_or_create(tx, name, agent, knowledge)
        edited = import_cases(tx, dataset.id, loaded.records, file.name)
    edited.notes += loaded.notes
    show_notes(edited.notes)
    document = {"dataset": name, "version": dataset.version, **asdict(edited)}
    finish(as_json, document, lambda: out.say(f"{name} v{dataset.version}, {edited.describe()}"))


@datasets.command("export")
def export_dataset(
    name: DatasetName,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The file's format.")
    ] = Format.CSV,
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


@datasets.command("generate")
def generate_dataset(
    agent: AgentName,
    name: Annotated[str | None, typer.Option(help="By default AGENT-questions.")] = None,
    rated_down: Annotated[int, typer.Option(help="The most cases from complaints.")] = 40,
    keep_working: Annotated[int, typer.Option(help="The most cases from ordinary runs.")] = 40,
    topic: Annotated[
        list[str] | None, typer.Option(help="Write five questions about it. Can be repeated.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a first dataset from an agent's conversations."""
    from cli.datasets import generate
    from cli.output import finish, out
    from services.datasets.writing_plan import Wish

    wish = {"rated_down": rated_down, "keep_working": keep_working, "topics": topic or ()}
    result = generate(agent, name, Wish.parse(wish), yes)
    advice = f"Look through them with `redraft dataset show {result['dataset']} --unreviewed`."
    finish(as_json, result, lambda: out.say(f"{result['summary']}\n{advice}"))


@datasets.command("show")
def show_dataset(
    name: DatasetName,
    unreviewed: Annotated[
        bool, typer.Option("--unreviewed", help="Only those that no person has looked at.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print the cases, with what each answer must satisfy."""
    from cli import session
    from cli.datasets import describe_case, show_cases
    from cli.output import finish
    from models.datasets import Dataset
    from services.access.policy import named
    from services.datasets.queries import each_case

    with session.reading() as tx:
        every = each_case(tx, named(tx, Dataset, name))
        cases = [describe_case(*each) for each in every if not (unreviewed and each[0].reviewed)]
    finish(as_json, {"dataset": name, "cases": cases}, lambda: show_cases(cases))


@datasets.command("confirm")
def confirm_cases(name: DatasetName, keys: Keys, as_json: Json = False) -> None:
    """Say that unreviewed cases are right as they are."""
    from cli.datasets import decide
    from services.datasets import forms

    decide(forms.confirm_cases, "confirmed", name, keys, as_json)


@datasets.command("remove")
def remove_cases(name: DatasetName, keys: Keys, as_json: Json = False) -> None:
    """Remove cases. Earlier versions keep them."""
    from cli.datasets import decide
    from services.datasets import forms

    decide(forms.remove_cases, "removed", name, keys, as_json)


@datasets.command("delete")
def delete_dataset(name: DatasetName, yes: Yes = False, as_json: Json = False) -> None:
    """Delete a dataset with its cases, eval runs and reports. It is final."""
    from cli import session
    from cli.output import confirm, finish, out
    from models.datasets import Dataset
    from services.access.policy import named
    from services.datasets import deleting

    with session.reading() as tx:
        dataset_id = named(tx, Dataset, name).id
    confirm(f"Delete '{name}' with its cases, eval runs and reports?", yes)
    with session.writing() as tx:
        deleting.delete_dataset(tx, dataset_id)
    finish(as_json, {"dataset": name}, lambda: out.say(f"Deleted {name}."))


@runs.command("import")
def import_runs(name: AgentName, file: File, as_json: Json = False) -> None:
    """Record a file's runs and ratings. Those already there are skipped."""
    from cli import session
    from cli.output import finish, out, show_notes
    from cli.project.disk import read_file
    from models.agents import Agent
    from rules.files.runs import read_runs
    from services.access.policy import named
    from services.traces import importing

    loaded = read_runs(read_file(file), file.name)
    with session.writing() as tx:
        recorded = importing.import_runs(tx, named(tx, Agent, name).id, loaded)
    show_notes(recorded.notes)
    finish(as_json, recorded, lambda: out.say(f"{name}, {recorded.describe()}"))
