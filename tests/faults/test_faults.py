"""FAULTS_SEED chooses other faults. A seed fixes their kinds, order and lengths."""

import os
import random
import sys
import time

import pytest

from tests.databases import only_embedded, only_scaled
from tests.faults import faults
from tests.faults.rounds import Trial, drawn
from tests.faults.stages import Embedded, Scaled

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits other processes' files")

SEED = int(os.environ.get("FAULTS_SEED", "1"))
KINDS = {Embedded: faults.ANYWHERE, Scaled: faults.ANYWHERE + faults.SCALED_ONLY}


def survive(stage, server, rounds):
    trial = Trial(stage, server, SEED)
    for chosen in rounds:
        print(
            f"{time.strftime('%X')} round {trial.rounds + 1}:",
            *(fault.__name__ for fault in chosen),
            flush=True,
        )
        findings = trial.play(chosen)
        assert not findings, "\n".join(findings)


@pytest.mark.faults
@pytest.mark.parametrize("mode", KINDS)
def test_a_hundred_faults_lose_and_double_nothing(set_up, model_server, mode):
    survive(set_up(mode), model_server, drawn(KINDS[mode], 100, SEED))


@pytest.mark.parametrize(
    "mode", [pytest.param(Embedded, marks=only_embedded), pytest.param(Scaled, marks=only_scaled)]
)
def test_each_fault_once_loses_and_doubles_nothing(set_up, model_server, mode):
    costly = [*faults.SPOILERS, *faults.CRASHES]
    harmless = [fault for fault in KINDS[mode] if fault not in costly]
    random.Random(SEED).shuffle(harmless)
    survive(set_up(mode), model_server, [harmless, costly])
