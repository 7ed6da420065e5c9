"""Keeps each suggestion at the place in the draft where it was meant.

Store an anchor for every suggestion, and pass all of a draft's anchors through `rewrite` or
`follow` each time the draft changes, under keys that stay the same.
"""

from rules.anchoring.anchor import Anchor, Unusable
from rules.anchoring.following import follow
from rules.anchoring.locating import fit_wording, locate
from rules.anchoring.rewriting import apply_all, collisions, rewrite

__all__ = [
    "Anchor",
    "Unusable",
    "apply_all",
    "collisions",
    "fit_wording",
    "follow",
    "locate",
    "rewrite",
]
