import { Link } from "react-router";
import { graphql } from "@/api";
import type { ReachFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";

graphql(`
  fragment Reach on Affected {
    environments { id name agent { name } }
    queued { id name }
    laterGuards { id name }
  }
`);

export function AgentLinks({ agents }: { agents: readonly { name: string }[] }) {
  if (!agents.length) return <span className="muted">No agent</span>;
  return <Links links={agents.map(({ name }) => ({ address: to.agent(name), text: name }))} />;
}

function Links({ links }: { links: { address: string; text: string }[] }) {
  return links.map(({ address, text }, index) => (
    <span key={index}>
      {index > 0 && ", "}
      <Link to={address}>{text}</Link>
    </span>
  ));
}

/** What a change to a skill, a context file or a knowledge base sets off. */
export function Reach({ of }: { of: ReachFragment }) {
  const suites = (found: ReachFragment["queued"]) =>
    found.map(({ id, name }) => ({ address: to.suite(id), text: name }));
  const parts = {
    "Read at once by": of.environments.map(({ name, agent }) => ({
      address: to.agent(agent.name),
      text: `${agent.name} in ${name}`,
    })),
    "Suites that will run": suites(of.queued),
    "Guards that check only at the next promotion": suites(of.laterGuards),
  };
  if (Object.values(parts).every((links) => !links.length))
    return <p className="muted">No environment or suite that you can see.</p>;
  return (
    <dl className="stack tight">
      {Object.entries(parts).map(([title, links]) => (
        <div key={title}>
          <dt className="muted small">{title}</dt>
          <dd>{links.length ? <Links links={links} /> : "None that you can see"}</dd>
        </div>
      ))}
    </dl>
  );
}
