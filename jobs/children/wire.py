"""Messages between a pool and its children: a length, then a pickled tuple."""

import pickle

HEADER_BYTES = 8


def frame(message: tuple[object, ...]) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(HEADER_BYTES) + body
