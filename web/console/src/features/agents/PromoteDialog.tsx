import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import type { EnvironmentCardFragment, GuardSaidFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Checkbox, FormDialog, Loaded, Notice, Select, Status, Textarea } from "@/ui";
import { useAgent, versionOptions } from "./agent";

graphql(
  `fragment GuardSaid on Guard { passed failed suite { id name } run { reasons evalRun { id } } }`,
);

const Guards = graphql(`
  query EnvironmentGuards($id: ID!, $version: Int!) {
    node(id: $id) { __typename ... on Environment { guards(version: $version) { ...GuardSaid } } }
  }
`);

const Promote = graphql(`
  mutation EnvironmentPromote($id: ID!, $version: Int, $overrideReason: String) {
    environmentPromote(id: $id, version: $version, overrideReason: $overrideReason) { userErrors { code field message } }
  }
`);

const Rollback = graphql(`
  mutation EnvironmentRollback($id: ID!, $overrideReason: String) {
    environmentRollback(id: $id, overrideReason: $overrideReason) { userErrors { code field message } }
  }
`);

type Props = { environment: EnvironmentCardFragment; back: boolean; onClose: () => void };

export function PromoteDialog({ environment, back, onClose }: Props) {
  const { id, name, follows, rollbackVersion } = environment;
  const latest = useAgent().latestVersion?.number ?? 0;
  const { can } = useViewer();
  const [chosen, choose] = useState(latest);
  const [overriding, setOverriding] = useState(false);
  const version = back ? (rollbackVersion?.number ?? latest) : chosen;
  const live = useLive(Guards, { id, version });
  const data = live.loading ? undefined : live.data;
  const node = data?.node;
  const guards = node?.__typename === "Environment" ? node.guards : [];
  const promote = useAction(Promote, { inline: true });
  const rollback = useAction(Rollback, { inline: true });
  const held = guards.some((each) => !each.passed);
  const verb = back ? "Roll back to" : "Promote";
  return (
    <FormDialog
      title={back ? `Roll ${name} back` : `Promote a version to ${name}`}
      submit={overriding && held ? `Override and serve v${version}` : `${verb} v${version}`}
      danger={overriding && held}
      action={back ? rollback : promote}
      onClose={onClose}
      onSubmit={({ optional }) => {
        const overrideReason = optional("overrideReason");
        return back
          ? rollback.run({ id, overrideReason })
          : promote.run({ id, version, overrideReason });
      }}
    >
      {!back && (
        <Select
          label="Version"
          value={version}
          onChange={(event) => choose(Number(event.target.value))}
          options={versionOptions(latest)}
        />
      )}
      {environment.guarded && <Loaded live={{ ...live, data }} />}
      {guards.map((guard) => (
        <GuardSaid key={guard.suite.id} guard={guard} />
      ))}
      {!environment.guarded && (
        <p>
          Everyone who uses {name} gets v{version} at once.
        </p>
      )}
      {follows && version !== latest && (
        <Notice>This pins {name}, so it stops following publishes.</Notice>
      )}
      {held && can("PROMOTIONS_OVERRIDE") && (
        <Checkbox
          label="Override the guards"
          checked={overriding}
          onChange={(event) => setOverriding(event.target.checked)}
        />
      )}
      {held && overriding && (
        <Textarea
          label="Reason"
          name="overrideReason"
          required
          rows={2}
          hint="It is kept in the history and the audit log."
        />
      )}
    </FormDialog>
  );
}

function GuardSaid({ guard: { passed, failed, suite, run } }: { guard: GuardSaidFragment }) {
  return (
    <div className="quote">
      <div className="row">
        {run?.evalRun ? <Link to={to.evalRun(run.evalRun.id)}>{suite.name}</Link> : suite.name}
        {passed || failed ? (
          <Status value={passed ? "PASSED" : "FAILED"} />
        ) : (
          <Status value="PENDING">Runs first, as a paid eval</Status>
        )}
      </div>
      <p className="muted">{run?.reasons.join(" ")}</p>
    </div>
  );
}
