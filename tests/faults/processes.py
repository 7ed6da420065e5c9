"""Servers, workers and commands from the nursery."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.faults import birth
from tests.servers import UNSET, eventually
from tests.support import ROOT


@contextlib.contextmanager
def own_nursery():
    """Gives its address."""
    with (
        tempfile.TemporaryDirectory(prefix="redraft-nursery-") as folder,
        subprocess.Popen(
            [sys.executable, "-m", "tests.faults.nursery", f"{folder}/socket"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as nursery,
    ):
        assert nursery.stdout.readline() == b"ready\n"
        yield f"{folder}/socket"


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def end(pid, number):
    os.kill(pid, number)
    eventually(lambda: not is_alive(pid))


class Process:
    def __init__(self, nursery, arguments, environment, folder):
        self._files = Path(tempfile.mkdtemp(prefix=f"{arguments[0]}-", dir=folder))
        with (self._files / "output").open("a") as output, (self._files / "log").open("a") as log:
            descriptors = [output.fileno(), log.fileno()]
            self._life = birth.ask(
                nursery, [*arguments, "--json"], UNSET | environment, descriptors
            )
        self.pid = int(self._life.readline())

    def output(self):
        """The document that it prints, once that is whole."""

        def whole():
            alive, text = is_alive(self.pid), (self._files / "output").read_text()
            assert alive or text.endswith("\n}\n"), (self._files / "log").read_text()
            return text.endswith("\n}\n") and text

        return json.loads(eventually(whole))

    def wait(self):
        """Its exit status, or None if it was killed."""
        eventually(lambda: not is_alive(self.pid))
        status = self._life.readline()
        return int(status) if status else None

    def close(self):
        self._life.close()

    def log(self):
        """Its entries and its child's, except those that a full disk tore."""
        entries = []
        for line in (self._files / "log").read_text().splitlines():
            with contextlib.suppress(ValueError):
                entries.append(json.loads(line))
        return entries

    def workers(self):
        """The ids of its workers that have been ready, in order."""
        return [each["process"] for each in self.log() if each["message"] == "The worker is ready"]
