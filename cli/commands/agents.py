"""Commands on agents."""

import typer

from cli.options import AgentName, Json, Yes, group

app = typer.Typer()
agents = group(app, "agent", "Show and publish agents.")


@agents.command()
def show(name: AgentName, as_json: Json = False) -> None:
    """Show the draft, and how it differs from the last version."""
    from cli import session
    from cli.output import finish
    from cli.views.agents import describe_agent, show_agent
    from models.agents import Agent
    from services.access.policy import named

    with session.reading() as tx:
        agent = named(tx, Agent, name)
        finish(as_json, describe_agent(tx, agent), lambda: show_agent(tx, agent))


@agents.command()
def publish(name: AgentName, yes: Yes = False, as_json: Json = False) -> None:
    """Freeze the draft as the next version. Waiting suggestions close."""
    from cli import session
    from cli.aftermath import finish_with_suites
    from cli.output import out
    from cli.views.agents import describe_agent, show_environments
    from models.agents import Agent
    from services.access.policy import named
    from services.agents import versions

    with session.writing() as tx:
        agent = named(tx, Agent, name)
        before = agent.latest_version_id
        versions.publish(tx, agent.id)
        document = describe_agent(tx, agent) | {"published": agent.latest_version_id != before}
    verb = "Published" if document["published"] else "The draft is unchanged since"

    def show() -> None:
        out.say(f"{verb} {name} v{document['version']}.")
        with session.reading() as tx:
            show_environments(tx, agent)

    raise typer.Exit(finish_with_suites(document, show, yes, as_json))
