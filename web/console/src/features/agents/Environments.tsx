import { ArrowUpToLine, Pin, Plus, Radio, ShieldCheck, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { EnvironmentCardFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { words } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  FormDialog,
  Input,
  Loaded,
  Menu,
  MenuItem,
  Notice,
  PagedTable,
  Time,
  useDeleting,
  usePaging,
} from "@/ui";
import { Expandable } from "../suggestions/Expandable";
import { NewSuite } from "../suites/SuiteForm";
import { SuiteBadge } from "../suites/SuitesTable";
import { lacks, useAgent } from "./agent";
import { Calling } from "./Calling";
import { PromoteDialog } from "./PromoteDialog";

graphql(`
  fragment EnvironmentCard on Environment {
    id name follows guarded
    version { number }
    awaitedVersion { number }
    rollbackVersion { number }
    suites { id name settings { guards } lastRun { version outcome } }
  }
`);

const EnvironmentsQuery = graphql(`
  query AgentEnvironments($name: String!) { agent(name: $name) { environments { ...EnvironmentCard } } }
`);

const Deployments = graphql(`
  query EnvironmentHistory($id: ID!, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on Environment {
        history(first: $first, after: $after) {
          totalCount
          pageInfo { hasNextPage endCursor }
          nodes { id kind version overrideReason createdAt by { name } }
        }
      }
    }
  }
`);

const Create = graphql(`
  mutation EnvironmentCreate($agent: ID!, $name: String!, $follows: Boolean!) {
    environmentCreate(agent: $agent, name: $name, follows: $follows) { userErrors { code field message } }
  }
`);

const Update = graphql(`
  mutation EnvironmentUpdate($id: ID!, $follows: Boolean!) {
    environmentUpdate(id: $id, follows: $follows) { userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation EnvironmentDelete($id: ID!) { environmentDelete(id: $id) { userErrors { code field message } } }
`);

export default function Environments() {
  const agent = useAgent();
  const [adding, setAdding] = useState(false);
  const live = useLive(EnvironmentsQuery, { name: agent.name });
  const create = useAction(Create, { inline: true });
  return (
    <>
      <div className="row between">
        <p className="muted">Apps ask for an environment, and get the version that it serves.</p>
        <div className="row">
          <NewSuite agent={agent.id} />
          <Button icon={Plus} blocked={lacks(agent, "PUBLISH")} onClick={() => setAdding(true)}>
            New environment
          </Button>
        </div>
      </div>
      <Loaded live={live}>
        {(data) =>
          data.agent?.environments.map((each) => <Environment key={each.id} environment={each} />)
        }
      </Loaded>
      {adding && (
        <FormDialog
          title="New environment"
          submit="Create"
          action={create}
          onClose={() => setAdding(false)}
          onSubmit={({ text, checked }) =>
            create.run({ agent: agent.id, name: text("name"), follows: checked("follows") })
          }
        >
          <Input label="Name" name="name" required placeholder="staging" />
          <Checkbox
            label="Serve each version that is published"
            name="follows"
            hint="Otherwise it is empty until you promote a version."
          />
        </FormDialog>
      )}
    </>
  );
}

function Environment({ environment }: { environment: EnvironmentCardFragment }) {
  const { id, name, version, awaitedVersion, follows, guarded, suites } = environment;
  return (
    <Card
      flush
      title={
        <span className="row">
          {name}
          {version ? (
            <Badge tone="good">Serves v{version.number}</Badge>
          ) : (
            <Badge>Serves nothing yet</Badge>
          )}
          <Badge icon={follows ? Radio : Pin}>{follows ? "Follows publishes" : "Pinned"}</Badge>
          {guarded && <Badge icon={ShieldCheck}>Guarded</Badge>}
        </span>
      }
      actions={<Actions environment={environment} />}
    >
      <div className="change stack tight">
        {awaitedVersion && (
          <Notice>It takes v{awaitedVersion.number} once its guards have passed.</Notice>
        )}
        {suites.map(({ id, name, settings, lastRun }) => (
          <div key={id} className="row">
            <Link to={to.suite(id)}>{name}</Link>
            <span className="muted grow">{settings.guards ? "guards it" : "watches it"}</span>
            {lastRun && <span className="muted small">on v{lastRun.version}</span>}
            <SuiteBadge run={lastRun} />
          </div>
        ))}
        {!suites.length && !guarded && (
          <p className="muted">No suite checks a version before it is served here.</p>
        )}
      </div>
      <hr />
      <Expandable summary="How to call it">
        <Calling environment={name} />
      </Expandable>
      <Expandable summary="What it has served">
        <History id={id} />
      </Expandable>
    </Card>
  );
}

function Actions({ environment }: { environment: EnvironmentCardFragment }) {
  const { id, name, follows, rollbackVersion } = environment;
  const agent = useAgent();
  const [dialog, open] = useState<"promote" | "rollback" | "follow">();
  const update = useAction(Update, { inline: true });
  const deleting = useDeleting({
    name,
    consequence: "Apps that ask for it are refused from then on, and its history is lost.",
    mutation: Delete,
    variables: { id },
  });
  const blocked = lacks(agent, "PUBLISH");
  const close = () => open(undefined);
  const following = follows ? "Pin to its version" : "Follow publishes";
  return (
    <>
      <Button
        icon={ArrowUpToLine}
        blocked={blocked ?? (agent.latestVersion ? null : "Publish a version first.")}
        onClick={() => open("promote")}
      >
        Promote
      </Button>
      <Button
        icon={Undo2}
        blocked={blocked ?? (rollbackVersion ? null : "It has served no earlier version.")}
        onClick={() => open("rollback")}
      >
        Roll back
      </Button>
      {!blocked && (
        <Menu label={`More actions for ${name}`}>
          <MenuItem icon={follows ? Pin : Radio} onSelect={() => open("follow")}>
            {following}
          </MenuItem>
          {deleting.item}
        </Menu>
      )}
      {(dialog === "promote" || dialog === "rollback") && (
        <PromoteDialog environment={environment} back={dialog === "rollback"} onClose={close} />
      )}
      {dialog === "follow" && (
        <FormDialog
          title={`${following}?`}
          description={
            follows
              ? `${name} keeps its version until you promote another.`
              : `${name} takes the last version now, and each later one, as its guards allow.`
          }
          submit={following}
          action={update}
          onSubmit={() => update.run({ id, follows: !follows })}
          onClose={close}
        />
      )}
      {deleting.dialog}
    </>
  );
}

function History({ id }: { id: string }) {
  const paging = usePaging(null, 10);
  const live = useLive(Deployments, { id, ...paging.variables });
  return (
    <Loaded live={live}>
      {({ node }) =>
        node?.__typename === "Environment" && (
          <Card flush>
            <PagedTable
              label="Versions served"
              paging={paging}
              of={node.history}
              empty={<p className="change muted">Nothing yet.</p>}
              columns={[
                { header: "Version", cell: (row) => `v${row.version}` },
                {
                  header: "How",
                  cell: (row) => (
                    <>
                      {words(row.kind)}{" "}
                      {row.overrideReason && (
                        <span className="text-warn">· Guards overridden: {row.overrideReason}</span>
                      )}
                    </>
                  ),
                },
                { header: "By", wide: true, cell: (row) => row.by.name },
                { header: "When", end: true, cell: (row) => <Time at={row.createdAt} /> },
              ]}
            />
          </Card>
        )
      }
    </Loaded>
  );
}
