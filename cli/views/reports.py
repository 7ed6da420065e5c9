"""An evaluation's cases and totals."""

import heapq
from pathlib import Path
from typing import Any

import typer

from cli.output import count, finish, inert
from rules.matching import clipped
from rules.money import NANOS_PER_USD, dollars
from rules.reports import CaseStatus, Report, ReportCase

SLOWEST = 10
_COLOURS = {"PASS": "green", "PASS+REVIEW": "yellow", "FAIL": "red", "ERROR": "magenta"}


def one_line(text: str, length: int = 100) -> str:
    return inert(clipped(" ".join(text.split()), length))


def print_cases(cases: list[dict[str, Any]], as_json: bool) -> None:
    def show() -> None:
        for case in cases:
            tags = "".join(f"  [{one_line(tag)}]" for tag in case["tags"])
            typer.echo(f"{one_line(case['id'], 200)}  {one_line(case['input'])}{tags}")
        typer.echo(count(len(cases), "case"))

    finish(as_json, {"cases": cases, "total": len(cases)}, show)


def print_report(report: Report, path: Path | None, profile: bool, as_json: bool) -> None:
    slowest = heapq.nlargest(SLOWEST, report.cases, key=lambda c: c.duration_ms) if profile else []
    timed = [{"id": c.id, "dataset": c.dataset, "duration_ms": c.duration_ms} for c in slowest]
    document = dict(report) | ({"duration_profile": timed} if profile else {})
    finish(as_json, document, lambda: _show(report, path, slowest))


def _show(report: Report, path: Path | None, slowest: list[ReportCase]) -> None:
    # Thousands of lines: the terminal's own printer would take longer than the cases did.
    lines = [line for case in report.cases for line in _case_lines(case)]
    if slowest:
        lines += ["", "Slowest cases:", *(_heading(case) for case in slowest)]
    typer.echo("\n".join([*lines, "", *_totals(report), *([f"Report: {path}"] if path else [])]))


def _case_lines(case: ReportCase) -> list[str]:
    status = typer.style(f"{case.status:11}", fg=_COLOURS[case.status])
    reasons = [] if case.status is CaseStatus.PASS else case.reasons
    return [f"{status}{_heading(case)}", *(f"{'':23}{one_line(each, 400)}" for each in reasons)]


def _heading(case: ReportCase) -> str:
    return f"{case.duration_ms:>7,} ms  {one_line(case.id, 200)}  {one_line(case.input, 70)}"


def _totals(report: Report) -> list[str]:
    counts = ["total", "passed", "failed", "errors"] + ["skipped"] * bool(report.skipped)
    cost = dollars(round(report.cost_usd * NANOS_PER_USD))
    lines = [
        ", ".join(f"{name} {getattr(report, name)}" for name in counts),
        f"{report.pass_rate}, in {report.wall_duration_ms / 1000:.1f} s, for {cost}",
    ]
    if found := report.retrieval:
        lines.append(
            f"Recall {found.recall:.3f}, hit rate {found.hit_rate:.3f} and mean reciprocal rank "
            f"{found.mean_reciprocal_rank:.3f} over {count(found.cases, 'case')}"
        )
    if intended := sum(case.intended_calls for case in report.cases):
        lines.append(isolation_note(intended, sum(c.unrecorded_calls for c in report.cases)))
    return lines


def isolation_note(intended: int, unrecorded: int) -> str:
    return f"{count(intended, 'tool call')} not executed, {unrecorded:,} without a recorded result"
