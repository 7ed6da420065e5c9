"""What `redraft --help` lists, in the order in which a user needs it."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperGroup

_SECTIONS = {
    "Start": ("demo", "init", "apply", "pull"),
    "Improve": ("improve", "suggestion", "review", "gaps", "proposal"),
    "Test and release": ("agent", "runs", "dataset", "eval", "suite"),
    "Operate": ("serve", "worker", "account", "key"),
}
_LONGER_THAN_ANY_SENTENCE = 200


def in_sections(names: Iterable[str]) -> dict[str, list[str]]:
    """A command that no section names goes into the last."""
    sections = {title: list(named) for title, named in _SECTIONS.items()}
    placed = {name for named in _SECTIONS.values() for name in named}
    sections["Operate"] += [name for name in names if name not in placed]
    return sections


class Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in in_sections(self.commands).items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """`redraft help COMMAND` is `redraft COMMAND --help`."""
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def _summary(self, name: str) -> str:
        return self.commands[name].get_short_help_str(_LONGER_THAN_ANY_SENTENCE)
