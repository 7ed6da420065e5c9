"""Texts as vectors, from a provider or from a small model inside this process."""

from collections.abc import Sequence
from dataclasses import dataclass

from llm.messages import Usage


@dataclass(frozen=True, slots=True)
class Embedded:
    vectors: list[bytes]
    """Of length one, as little-endian 32-bit floats."""
    usage: Usage | None = None


def packed(rows: Sequence[Sequence[float]]) -> list[bytes]:
    """Raises `ValueError` unless the rows are finite numbers of one length."""
    import numpy as np

    matrix = np.asarray(rows, dtype="<f4")
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise ValueError("these are not vectors")
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-12)
    return [row.tobytes() for row in matrix]
