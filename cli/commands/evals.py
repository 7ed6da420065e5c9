"""Commands that run a dataset's cases."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import AgentName, DatasetOption, Json, Yes, group

app = typer.Typer()
evals = group(app, "eval", "Run test questions, and compare versions and models.")

MAX_JOBS = 64

Concurrency = Annotated[
    int | None, typer.Option(metavar="N", help="Model calls at once.  [default: 16]")
]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The most time that one case may take.")
]
Resume = Annotated[
    bool,
    typer.Option("--resume", help="Go on with the last such run: its missing cases and errors."),
]


def _flag(name: str, description: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=description)
    return option


@evals.command()
def run(
    selector: Annotated[
        str,
        typer.Argument(
            metavar="[TYPE[:TARGET[:GENRE]]]",
            help="`retrieval` and a knowledge base, or `answer` and an agent; then a case tag.",
        ),
    ] = "retrieval",
    case: Annotated[str | None, typer.Option(metavar="ID", help="Only this case.")] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="A published version in place of the draft.")
    ] = None,
    list_cases: Annotated[bool, _flag("--list-cases", "List the cases and run nothing.")] = False,
    concurrency: Concurrency = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_JOBS, help="Child processes, one case each."),
    ] = None,
    timeout: Timeout = None,
    fail_fast: Annotated[bool, _flag("--fail-fast", "Begin no case after a failure.")] = False,
    resume: Resume = False,
    no_write: Annotated[bool, _flag("--no-write", "Write no report file.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    duration_profile: Annotated[bool, _flag("--duration-profile", "Show the slowest.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Run the matching cases. Exits with 1 if any did not pass."""
    from cli import evaluating
    from cli.views import reports
    from rules.reports import parse_selector

    chosen = parse_selector(selector, case)
    if list_cases:
        return reports.print_cases(evaluating.cases_of(chosen), as_json)
    evaluating.require_writable(junit)
    options = evaluating.options_of(concurrency, timeout, jobs, fail_fast)
    order = evaluating.Order(options, resume, yes, in_children=jobs is not None)
    report, path = evaluating.evaluate(chosen, version, order, writes_report=not no_write)
    reports.print_report(report, path, duration_profile, as_json)
    if junit:
        from cli.views.junit import junit_xml

        junit.write_bytes(junit_xml(report))
    raise typer.Exit(1 if report.rate.passed < report.rate.total else 0)


@evals.command()
def compare(
    name: AgentName,
    dataset: DatasetOption = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PROFILE", help="Compare the draft's model with this one. Repeatable."
        ),
    ] = None,
    fresh: Annotated[bool, _flag("--fresh", "Reuse no earlier answers of the baseline.")] = False,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
    resume: Resume = False,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a summary for a pull request.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Compare the draft with the last version. Exits with 1 if it does harm, 2 if undecided."""
    from cli import evaluating, session
    from cli.views import comparisons
    from cli.views.markdown import markdown_of
    from services.evals.planning import Wish

    evaluating.require_writable(markdown)
    order = evaluating.Order(evaluating.options_of(concurrency, timeout), resume, yes)
    wish = Wish(compare=not model, models=model or (), fresh=fresh)
    run = evaluating.run_on_agent(name, dataset, wish, order)
    with session.reading() as tx:
        compared = comparisons.comparisons_in(tx, run)
    comparisons.print_comparisons(compared, evaluating.cost_of_runs([run]), as_json)
    if markdown:
        markdown.write_text("\n".join(markdown_of(name, each) for each in compared), "utf-8")
    raise typer.Exit(comparisons.exit_code(compared))


@evals.command()
def stability(
    name: AgentName,
    dataset: DatasetOption = None,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
    resume: Resume = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Ask the draft every case twice, and show how much answers and grades move."""
    from cli import evaluating
    from cli.views.comparisons import print_stability
    from services.evals.planning import Wish

    order = evaluating.Order(evaluating.options_of(concurrency, timeout), resume, yes)
    run = evaluating.run_on_agent(name, dataset, Wish(stability=True), order)
    print_stability(run, evaluating.cost_of_runs([run]), as_json)
    raise typer.Exit(2 if run.has_gaps else 0)
