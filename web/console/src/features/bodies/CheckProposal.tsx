import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import { EvalScope } from "@/features/suggestions/Outlook";
import { Button, Dialog, Loaded, Notice, PricedAction, Select } from "@/ui";
import { useBody } from "./Body";

const Targets = graphql(`
  query BodyCheckTargets {
    datasets(first: 1000) { nodes { id name agent { id name } } }
    suites(first: 1000) { nodes { id name agent { id name } } }
  }
`);

const Estimate = graphql(`
  query BodyCheckEstimate($id: ID!, $agent: ID!, $dataset: ID, $suite: ID) {
    node(id: $id) {
      __typename
      ... on BodyProposal { checkEstimate(agent: $agent, dataset: $dataset, suite: $suite) { ...EvalScope } }
    }
  }
`);

const Start = graphql(`
  mutation BodyCheck($id: ID!, $agent: ID!, $dataset: ID, $suite: ID, $confirmedUsd: Decimal!) {
    bodyProposalCheck(id: $id, agent: $agent, dataset: $dataset, suite: $suite, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

type Target = {
  value: string;
  label: string;
  on: { agent: string; dataset?: string; suite?: string };
};

/** `first` makes it the main action, as it is until the change has been checked. */
export function CheckProposal({ id, first }: { id: string; first: boolean }) {
  const { agents } = useBody();
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  const live = useLive(Targets, {}, { pause: !open });
  const targets = (["dataset", "suite"] as const).flatMap((kind) =>
    (live.data?.[`${kind}s`].nodes ?? []).flatMap(({ id, name, agent }): Target[] =>
      agent && agents.some((each) => each.id === agent.id)
        ? [
            {
              value: id,
              label: `${agent.name}, with the ${kind} ${name}`,
              on: { agent: agent.id, [kind]: id },
            },
          ]
        : [],
    ),
  );
  return (
    <>
      <Button
        variant={first ? "primary" : "secondary"}
        icon={FlaskConical}
        onClick={() => setOpen(true)}
      >
        Check with evals
      </Button>
      {open && (
        <Dialog
          title="Check with evals"
          description="Both sides run the agent's published version, and only this text differs."
          onClose={close}
        >
          <Loaded live={live}>
            {() =>
              targets[0] ? (
                <Choice id={id} first={targets[0]} targets={targets} onDone={close} />
              ) : (
                <Notice>None of the agents that use it has a dataset.</Notice>
              )
            }
          </Loaded>
        </Dialog>
      )}
    </>
  );
}

function Choice({
  id,
  first,
  targets,
  onDone,
}: {
  id: string;
  first: Target;
  targets: Target[];
  onDone: () => void;
}) {
  const [chosen, setChosen] = useState(first.value);
  const variables = { id, ...(targets.find(({ value }) => value === chosen) ?? first).on };
  const live = useLive(Estimate, variables, {
    when: unlessProgress,
  });
  const start = useAction(Start, { inline: true });
  const estimate =
    live.data?.node?.__typename === "BodyProposal" ? live.data.node.checkEstimate : null;
  return (
    <>
      <Select
        label="Check it on"
        options={targets}
        value={chosen}
        onChange={(event) => setChosen(event.target.value)}
      />
      {estimate && <EvalScope estimate={estimate} />}
      {live.error && <Notice tone="warn">{live.error.message}</Notice>}
      <PricedAction
        estimate={live.loading ? null : estimate}
        action={start}
        onConfirm={async (confirmedUsd) =>
          (await start.run({ ...variables, confirmedUsd })) && onDone()
        }
      >
        Start
      </PricedAction>
    </>
  );
}
