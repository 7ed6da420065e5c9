"""When Python's collector runs."""

import gc


def loaded() -> None:
    """Collecting what start-up made costs a fifth of its time, and later stalls requests."""
    gc.freeze()
    gc.set_threshold(50_000)  # so that a large page is gone before it is searched for cycles
    gc.enable()
