"""Runs a trial in a child process that the system stops at a cap on CPU time and on memory."""

import multiprocessing
import resource
import signal
import traceback

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["tests.support", "tests.limits.files"])


def capped(trial, *arguments, seconds, megabytes):
    """What the trial answers. Caps are several times the need, since machines differ."""
    answers, sending = _PROCESSES.Pipe(duplex=False)
    child = _PROCESSES.Process(target=_run, args=(sending, trial, arguments, seconds, megabytes))
    child.start()
    sending.close()
    try:
        failure, answer = answers.recv()
    except EOFError:
        child.join()
        out_of_time = child.exitcode == -signal.SIGXCPU
        failure = f"took over {seconds} s of CPU" if out_of_time else f"died: {child.exitcode}"
    finally:
        child.kill()
        child.join()
    assert failure is None, failure
    return answer


def _run(sending, trial, arguments, seconds, megabytes):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    try:
        sending.send((None, trial(*arguments)))
    except BaseException:
        sending.send((traceback.format_exc()[-3000:], None))
