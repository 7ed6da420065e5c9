from hypothesis import given
from hypothesis import strategies as st

from rules.cases import Split
from rules.comparison import Verdict
from rules.scores import TryStatus
from rules.sessions import attempts
from rules.sessions.attempts import Result
from rules.sessions.splits import Question, draw
from rules.sessions.transitions import OPEN, START, WORKING, Move, Status, after, can

questions = st.lists(
    st.tuples(st.integers(0, 60), st.sampled_from("ab"), st.sampled_from(Split), st.booleans()),
    max_size=40,
).map(lambda rows: [Question(f"c{n}", f"k{key}", *rest) for n, (key, *rest) in enumerate(rows)])


@given(st.lists(st.sampled_from(Move), max_size=60))
def test_work_begins_only_by_a_persons_move_and_an_ended_session_never_moves(moves):
    state = START
    for move in filter(lambda each: can(state, each), moves):
        assert state.status in OPEN
        before, state = state, after(state, move)
        if state.status in WORKING and before.status not in WORKING:
            assert move in (Move.CONTINUE, Move.RETRY)
        if state.status in (Status.ACCEPTED, Status.PUBLISHED):
            assert before.status is Status.READY
    assert can(state, Move.CANCEL) == (state.status in OPEN)


@given(questions, st.sets(st.integers(0, 60)), st.integers(0, 2), st.integers(1, 3))
def test_an_attempt_holds_out_only_what_it_can_measure_and_repeats_its_draw(
    rows, read, session, attempt
):
    material = {f"k{key}" for key in read}

    drawn = draw(rows, material, 0.5, session, attempt)

    assert drawn == draw(rows[::-1], material, 0.5, session, attempt)
    assert drawn.held_out <= drawn.unread
    readable = material | {row.input_key for row in rows if row.case_id not in drawn.held_out}
    assert all(
        row.gradable and row.input_key not in readable
        for row in rows
        if row.case_id in drawn.held_out
    )
    if (session, attempt) == (0, 1):
        assert {row.case_id for row in rows if row.split is Split.HELD_OUT} <= drawn.unread


def test_attempts_rank_by_verdict_and_then_by_net_fixes_for_each_question():
    wide, narrow = Result(1, Verdict.BETTER, 10, 1, 100), Result(2, Verdict.BETTER, 4, 0, 10)

    assert attempts.best([wide, narrow, Result(3, Verdict.MIXED, 9, 0, 10)]) == narrow
    assert attempts.best([Result(1, Verdict.INVALID), Result(2)]) is None


def test_a_baseline_that_moves_between_attempts_is_noise_on_five_shared_questions():
    def tries(count, first):
        return {
            str(n): ((first if n == 0 else TryStatus.PASSED,), (TryStatus.PASSED,))
            for n in range(count)
        }

    assert attempts.noise([tries(5, TryStatus.PASSED), tries(5, TryStatus.FAILED)]).cases == ("0",)
    assert attempts.noise([tries(4, TryStatus.PASSED), tries(4, TryStatus.FAILED)]).cases == ()
