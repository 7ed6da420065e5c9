"""Whatever a page names exists: commands, options, settings, fields, targets and files."""

import re
from functools import cache

from strawberry.utils.str_converters import to_camel_case

from services.work.settings import Settings
from tests.docs.pages import ROOT, SHELLS, Piece, blocks, report, spans
from tests.docs.references import COMMAND, commands_under
from web.graphql_schema import schema

FOLDERS = ("cli", "web", "resolvers", "subscriptions", "jobs", "schema", "services", "models")
FOLDERS += ("llm", "rules", "tests", "benchmarks", "examples")


def code():
    """Every span, and every line of a block that holds commands."""
    return spans() + [
        Piece(block.page, block.line + number, line)
        for block in blocks(*SHELLS, "yaml")
        for number, line in enumerate(block.text.splitlines(), 1)
    ]


def named(pattern, pieces):
    found = [(piece, name) for piece in pieces for name in re.findall(pattern, piece.text)]
    assert found, f"No page has anything like {pattern}"
    return found


@cache
def words_of_source():
    patterns = [f"{folder}/**/*.py" for folder in FOLDERS if folder != "web"]
    patterns += ["web/*.py", "web/*/*.py", "web/console/src/**/*.ts*", "schema/schema.graphql"]
    files = (file for pattern in patterns for file in ROOT.glob(pattern))
    return {word for file in files for word in re.findall(r"--[\w-]+|\w+", file.read_text())}


def options_of(command):
    return {"--help", *(name for each in command.params for name in each.opts)}


def problem_of(words):
    command, path = COMMAND, "redraft"
    while hasattr(command, "commands") and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
        if (name := words.pop(0)) == "help":
            continue
        if name not in command.commands:
            return f"`{path}` has no command `{name}`"
        command, path = command.commands[name], f"{path} {name}"
    given = re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(words))
    unknown = [option for option in given if option not in options_of(command)]
    return f"`{path}` has no option {', '.join(unknown)}" if unknown else None


def test_commands_exist_with_their_options():
    used = named(r"(?:^|[\s(`])redraft\s+([^#&|;`)]+)", code())

    report((piece, problem) for piece, rest in used if (problem := problem_of(rest.split())))


def test_an_option_that_stands_alone_is_some_programs():
    known = words_of_source().union(*(options_of(each) for _, each in commands_under(COMMAND)))

    used = named(r"^--[a-z][a-z-]*", spans())
    report((piece, f"nothing takes {name}") for piece, name in used if name not in known)


def test_variables_are_read_by_something():
    known = words_of_source() | {f"REDRAFT_{name.upper()}" for name in Settings.model_fields}
    known |= {"REDRAFT_SOURCE", "REDRAFT_KEY", "REDRAFT_URL"}  # the examples' own

    used = named(r"\bREDRAFT_[A-Z_]+", code())
    report((piece, f"nothing reads {name}") for piece, name in used if name not in known)


def test_fields_of_types_are_in_the_schema():
    types = schema._schema.type_map

    report(
        (piece, f"{kind} has no field {field}")
        for piece, (kind, field) in named(r"^([A-Z]\w+)\.([a-z]\w*)", spans())
        if hasattr(types.get(kind), "fields") and field not in types[kind].fields
    )


def test_names_of_operations_and_arguments_are_in_the_source():
    known = {to_camel_case(word) for word in words_of_source()}

    used = named(r"^([a-z]+[A-Z]\w*)(?:\(|$)", spans())
    report((piece, f"nothing is called {name}") for piece, name in used if name not in known)


def test_targets_of_make_exist():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)

    used = named(r"^make ([\w-]+)", code())
    report((piece, f"there is no target {name}") for piece, name in used if name not in targets)


def test_files_and_modules_of_the_source_exist():
    folders = "|".join(FOLDERS)
    paths = named(rf"^(?:{folders})/[\w/.-]*$", spans())
    for piece, module in named(rf"python -m ((?:{folders})\.[\w.]+)", code()):
        path = module.replace(".", "/")
        paths.append((piece, path if (ROOT / path).is_dir() else f"{path}.py"))

    report((piece, f"there is no {path}") for piece, path in paths if not (ROOT / path).exists())
