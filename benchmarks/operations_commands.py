"""A day's commands, in an order in which each has something to do."""

import contextlib
import io
import os
import re
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.operations_console import newest
from cli import session
from cli.app import app
from tests import shop
from tests.support import Api

# A name in braces stands for the newest id in that table.
COMMANDS = """
agent list
agent show shop
agent show support
dataset list
dataset show regression
dataset export regression
dataset import regression cases.jsonl
dataset confirm regression c1
dataset remove regression c2
dataset generate support --name written --rated-down 5 --keep-working 5 --yes
dataset delete written --yes
runs import support runs.jsonl
eval run answer:shop --list-cases
eval run answer:shop --yes
eval run answer:support --case c3 --yes
eval stability shop --yes
suite list shop
suite run shop gate --yes
gaps list support
gaps list shop
gaps show {knowledge_draft}
gaps edit {knowledge_draft} draft.md
gaps add {knowledge_draft} --yes
suggestion list shop --all
suggestion check shop --yes
suggestion dismiss {suggestion}
suggestion undo {suggestion}
suggestion accept {suggestion}
eval compare shop --yes
review shop --yes
suggestion undo {suggestion}
improve shop --yes
agent publish shop --yes
agent rollback shop --yes
agent promote shop --environment production --yes
key create --role viewer
key list
key revoke {api_key}
retention
person export person.json --user "user 7"
person erase --user "user 7" --yes
apply --yes
pull
backup all.zip
"""
_FILES = {
    "cases.jsonl": shop.jsonl([{"id": "new", "input": "Is this new?", "contains": "Yes"}]),
    "runs.jsonl": shop.jsonl(shop.CONVERSATIONS),
    "draft.md": "Gift wrapping costs 4 euros.",
    "redraft.yaml": "agents:\n  added: {model: main, instructions: Be brief.}\n",
}


def commands(api: Api, folder: Path) -> Iterator[tuple[str, Callable[[], None]]]:
    """Each is to be called before the next is taken."""
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    variables = {f"REDRAFT_{name}": "" for name in ("DATABASE_URL", "REDIS_URL")}
    variables |= {
        "REDRAFT_HOME": str(api.store.settings.home),
        "REDRAFT_SECRET_KEY": api.store.secret,
    }
    with contextlib.chdir(folder), mock.patch.dict(os.environ, variables):
        for line in COMMANDS.strip().splitlines():
            filled = re.sub(r"{(\w+)}", lambda found: newest(api, found[1]) or "", line)
            yield f"redraft {line}", partial(_run, shlex.split(filled))


def _run(arguments: list[str]) -> None:
    """As a new process would, on a store that it opens itself, but without the imports."""
    said = io.TextIOWrapper(io.BytesIO(), write_through=True)
    try:
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            status = app(arguments, prog_name="redraft", standalone_mode=False)
    finally:
        session.store().close()
        session.store.cache_clear()
        session.owner.cache_clear()
    if status == 2:
        raise RuntimeError(said.buffer.getvalue()[-200:].decode(errors="replace"))
