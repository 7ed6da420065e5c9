"""The same cases through a peer: `throughput_peers.py bare|pydantic-evals URL CASES AT_ONCE`."""

import asyncio
import sys

INSTRUCTIONS = "Be brief."


async def bare(url: str, cases: int, at_once: int) -> int:
    import aiohttp

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=at_once)) as session:

        async def ask(number: int) -> bool:
            body = {
                "model": "mock",
                "messages": [{"role": "user", "content": f"Question {number}"}],
            }
            async with session.post(f"{url}/chat/completions", json=body) as response:
                return "OK" in (await response.json())["choices"][0]["message"]["content"]

        return sum(await asyncio.gather(*map(ask, range(cases))))


async def pydantic_evals(url: str, cases: int, at_once: int) -> int:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import Contains

    model = OpenAIChatModel("mock", provider=OpenAIProvider(base_url=url, api_key="unused"))
    agent = Agent(model, instructions=INSTRUCTIONS)

    async def ask(question: str) -> str:
        return (await agent.run(question)).output

    listed = [Case(inputs=f"Question {number}") for number in range(cases)]
    dataset = Dataset(name="questions", cases=listed, evaluators=[Contains("OK")])
    report = await dataset.evaluate(ask, max_concurrency=at_once, progress=False)
    return sum(case.assertions["Contains"].value for case in report.cases)


if __name__ == "__main__":
    peer, address, count, concurrency = sys.argv[1:]
    run = bare if peer == "bare" else pydantic_evals
    sys.exit(asyncio.run(run(address, int(count), int(concurrency))) != int(count))
