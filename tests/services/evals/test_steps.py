from sqlmodel import select

from models.evals import Progress
from tests.chatting import make_bot, results_of
from tests.scripted.server import Fail, Say


def three_steps(then):
    def script(body):
        done = len(results_of(body))
        return Say(None, [("remember", {"note": f"Step {done}"})]) if done < 2 else then

    return script


def kept_steps(api):
    with api.store.reading(None) as tx:
        return len(tx.db.exec(select(Progress)).all())


def test_a_resumed_try_buys_none_of_its_steps_again(api, model_server):
    bot = make_bot(api, model_server, capabilities={"memory": {}})
    model_server.script = three_steps(Fail(401))
    run = bot.evaluate({"input": "Hi", "contains": "Done"})
    assert (api.node(run, "EvalRun", "status")["status"], kept_steps(api)) == ("PAUSED", 1)

    model_server.requests.clear()
    model_server.script = three_steps("Done")
    api.do("evalRunResume", id=run)
    api.work()

    (answer,) = bot.eval_answers()
    assert (answer["output"], len(answer["toolCalls"])) == ("Done", 2)
    assert answer["costUsd"] == api.node(run, "EvalRun", "costUsd")["costUsd"]
    assert (len(model_server.requests), kept_steps(api)) == (1, 0)
