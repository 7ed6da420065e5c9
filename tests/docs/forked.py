"""`redraft` on a terminal where someone answers yes, in a fork that has done its imports."""

import multiprocessing
import os
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "cli.app", "cli.improving", "cli.serving"])


def start(arguments, folder, variables, output):
    process = _FORKS.Process(target=_run, args=(arguments, folder, variables, output))
    process.start()
    return process


def _run(arguments, folder, variables, output):
    from cli.app import run

    os.chdir(folder)
    os.environ.update(variables)
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n" * 10)
    with os.fdopen(terminal) as sys.stdin, output.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        sys.argv = ["redraft", *arguments]
        run()
