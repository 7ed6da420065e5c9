"""GEPA with its default search. It asks `with_gepa` for every call, in lines of JSON."""

import json
import sys
from contextlib import redirect_stdout
from types import SimpleNamespace
from typing import Any

import gepa
from gepa.utils import ScoreThresholdStopper

_PARENT = sys.stdout


def _tell(*message: Any) -> None:
    print(json.dumps(message), file=_PARENT, flush=True)


def _ask(*message: Any) -> Any:
    _tell(*message)
    return json.loads(input())


class Adapter:
    propose_new_texts = None

    def evaluate(self, batch: list, candidate: dict, capture_traces: bool = False) -> Any:
        records = _ask("evaluate", candidate, batch)
        scores = [record.pop("score") for record in records]
        return gepa.EvaluationBatch(records, scores, records if capture_traces else None)

    def make_reflective_dataset(self, _: dict, evaluated: Any, components: list[str]) -> dict:
        return {name: _about(name, evaluated.trajectories) for name in components}


def _about(component: str, records: list[dict]) -> list[dict]:
    """GEPA's prompt calls every text an instruction, so a tool's records say what it is."""
    if component == "instructions":
        return records
    note = f"The text to rewrite is the description of the assistant's tool '{component}'."
    return [record | {"Note": note} for record in records]


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        result = gepa.optimize(
            **json.loads(input()),
            adapter=Adapter(),
            reflection_lm=lambda prompt: _ask("reflect", prompt),
            # No later candidate can replace one with a perfect score.
            stop_callbacks=[lambda _: _ask("spent"), ScoreThresholdStopper(1.0)],
            cache_evaluation=True,
            logger=SimpleNamespace(log=lambda _: None),
        )
    _tell("result", {"texts": result.best_candidate, "scores": result.val_aggregate_scores})
