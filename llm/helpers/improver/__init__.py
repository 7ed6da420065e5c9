"""From evidence to the smallest edits of an agent's instructions, in small steps with no tools.

The same brief and the same replies give the same requests, so stored replies resume a run.
"""

from llm.helpers.improver.brief import Brief
from llm.helpers.improver.pipeline import Improvement, improve, workload
from llm.helpers.improver.revising import Trial

__all__ = ["Brief", "Improvement", "Trial", "improve", "workload"]
