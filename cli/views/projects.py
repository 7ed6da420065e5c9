"""What loading a project changed."""

from cli.output import out, show_notes
from services.projects.changes import Applied


def show_applied(applied: Applied) -> None:
    show_notes(applied.notes)
    for each in applied.changes:
        out.say((f"{each.kind} ", "dim"), (each.name, "bold"), f"  {each.change}")
    if not applied.changes:
        out.say("Nothing changed.")
