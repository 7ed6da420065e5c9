"""Writes docs/commands.md and docs/schema.md from the code: `python -m tests.docs.references`."""

import inspect
import re

import typer
from graphql import get_named_type, is_required_argument
from strawberry.utils.str_converters import to_camel_case

import resolvers
from cli.app import app
from cli.help import in_sections
from models.discovery import modules_of
from tests.docs.pages import ROOT
from web.graphql_schema import schema

COMMAND = typer.main.get_command(app)
GENERATED = "<!-- Written from the code by `python -m tests.docs.references`. -->"

COMMANDS = """# Commands

Commands work on [the configured store](settings.md) as its owner, with or without a server running. The first
one creates the store. `redraft help COMMAND` prints what this page says. `AGENT` is an agent's name.

| Option | Of | Does |
|---|---|---|
| `--json` | Every command | Prints one JSON document on standard output, also for an error. Progress goes to standard error. |
| `--yes`, `-y` | Those that show it below | Answers the command's questions. It is needed where there is no terminal. |

| Exit code | Means |
|---|---|
| 0 | Done. |
| 1 | A case or a gate did not pass. |
| 2 | It was refused, or could not run. A message says why. |"""  # noqa: E501

SCHEMA = """# The schema

Every root field of [the GraphQL API](api.md), by topic. The types and their fields are described in
[`schema/schema.graphql`](../schema/schema.graphql), and in GraphiQL at `/graphql`.

Required arguments are **bold**. A field that returns a connection takes `first` and `after`, for
[paging](api.md#paging). A mutation's payload also has `userErrors`."""


def commands_under(command, path="redraft"):
    """The commands that do something, each with what is typed to reach it."""
    if not hasattr(command, "commands"):
        return [(path, command)]
    members = command.commands.items()
    return [found for name, each in members for found in commands_under(each, f"{path} {name}")]


def commands_page():
    parts = [COMMANDS]
    for title, names in in_sections(COMMAND.commands).items():
        parts.append(f"## {title}")
        for name in names:
            for path, command in commands_under(COMMAND.commands[name], f"redraft {name}"):
                parts += _command(path, command)
    return parts


def schema_page():
    built, parts = schema._schema, [SCHEMA]
    for module in modules_of(resolvers):
        rows = _roots(module, "Queries", built.query_type)
        rows += _roots(module, "Mutations", built.mutation_type)
        if rows:
            title, *rest = re.split(r"\.\s*", inspect.getdoc(module), maxsplit=1)
            parts += [f"## {title}", *rest, _table(("Field", "Kind", "Returns", "Does"), rows)]
    fields = built.subscription_type.fields.items()
    rows = [(_signature(*each), _returned(each[1]), each[1].description) for each in fields]
    return [*parts, "## Subscriptions", _table(("Field", "Returns", "Delivers"), rows)]


def references():
    pages = {"commands.md": commands_page(), "schema.md": schema_page()}
    return {
        ROOT / "docs" / name: "\n\n".join(filter(None, [*parts, GENERATED])) + "\n"
        for name, parts in pages.items()
    }


def _command(path, command):
    shown = [each for each in command.params if not each.hidden and "--json" not in each.opts]
    usage = " ".join([path, *map(_in_usage, shown)])
    explained = (each for each in shown if _spelled(each) not in ("AGENT", "--yes"))
    rows = [(f"`{_spelled(each)}`", _meaning(each)) for each in explained]
    described = inspect.cleandoc(command.help)
    return [f"### `{path}`", f"```sh\n{usage}\n```", described, _table(("Takes", "Meaning"), rows)]


def _spelled(parameter):
    value = (parameter.metavar or parameter.name.upper()).replace("...", "")
    if parameter.param_type_name == "argument":
        return value + "..." * (parameter.nargs != 1)
    option = max(parameter.opts, key=len)
    usual = "N" if parameter.type_descriptor.annotation is int else option[2:].upper()
    return option if parameter.is_flag else f"{option} {parameter.metavar or usual}"


def _in_usage(parameter):
    spelled = _spelled(parameter)
    return spelled if parameter.required or spelled.startswith("[") else f"[{spelled}]"


def _meaning(parameter):
    spelled, described = parameter.get_help_record(typer.Context(COMMAND))
    parts = [re.sub(r"\s*\[[^\[]*\]$", "", described)]
    if choices := re.search(r"([\w:]+(?:\|[\w:]+)+)", spelled):
        parts.append(f"One of `{choices[1].replace('|', '`, `')}`.")
    if default := re.search(r"\[default: ([^;\]]+)", described):
        parts.append(f"Default: {'this folder' if default[1] == '.' else default[1]}.")
    return " ".join(parts)


def _roots(module, part, root):
    declared = vars(getattr(module, part)) if hasattr(module, part) else ()
    names = (to_camel_case(name) for name in declared)
    fields = [(name, root.fields[name]) for name in names if name in root.fields]
    return [(_signature(n, f), root.name.lower(), _returned(f), f.description) for n, f in fields]


def _signature(name, field):
    paging = ("first", "after") if get_named_type(field.type).name.endswith("Connection") else ()
    arguments = [
        f"**{key}**" if is_required_argument(argument) else key
        for key, argument in field.args.items()
        if key not in paging
    ]
    return f"`{name}`" + (f" ({', '.join(arguments)})" if arguments else "")


def _returned(field):
    return f"`{str(field.type).replace('!', '')}`"


def _table(header, rows):
    lines = [" | ".join(_cell(cell) for cell in row) for row in (header, *rows)]
    lines.insert(1, " | ".join(["---"] * len(header)))
    return "\n".join(f"| {line} |" for line in lines) if rows else ""


def _cell(text):
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    for page, text in references().items():
        page.write_text(text)
