"""Asks the nursery for a process. As a script it stands in for an embedded server's worker child.

It imports little, since starting it must cost next to nothing.
"""

import json
import os
import socket
import sys

PIPE = "{pipe}"


def ask(address, arguments, environment, descriptors):
    """A line with the process's id, later one with its exit status, and the end when it is gone."""
    with socket.socket(socket.AF_UNIX) as nursery:
        nursery.connect(address)
        socket.send_fds(nursery, [b"!"], descriptors)
        nursery.sendall(json.dumps([arguments, environment]).encode() + b"\n")
        return nursery.makefile()


if __name__ == "__main__":
    address, *arguments, pipe = sys.argv[1:]
    with ask(address, [*arguments, PIPE], dict(os.environ), [1, 2, int(pipe)]) as life:
        os.close(int(pipe))
        life.read()
