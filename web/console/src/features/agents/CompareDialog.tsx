import { useNavigate } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Dialog, PricedAction } from "@/ui";
import { EvalScope, Outlook } from "../suggestions/Outlook";
import { useTarget } from "../suggestions/Target";

const Estimate = graphql(`
  query AgentCompareEstimate($dataset: ID!, $compare: Boolean!) {
    node(id: $dataset) { __typename ... on Dataset { evalEstimate(compare: $compare) { ...EvalScope } } }
  }
`);

const Start = graphql(`
  mutation AgentCompare($dataset: ID!, $compare: Boolean!, $confirmedUsd: Decimal!) {
    evalRunStart(dataset: $dataset, compare: $compare, confirmedUsd: $confirmedUsd) {
      evalRun { id }
      userErrors { code field message }
    }
  }
`);

type Props = { agent: AgentFragment; compare: boolean; onClose: () => void };

export function CompareDialog({ agent, compare, onClose }: Props) {
  const navigate = useNavigate();
  const { field, dataset } = useTarget({ datasets: agent.datasets });
  const wish = { dataset: dataset ?? "", compare };
  const live = useLive(Estimate, wish);
  const start = useAction(Start, { inline: true });
  const node = live.loading ? null : live.data?.node;
  const estimate = node?.__typename === "Dataset" ? node.evalEstimate : null;
  async function run(confirmedUsd: string) {
    const started = await start.run({ ...wish, confirmedUsd });
    if (started?.evalRun) navigate(to.evalRun(started.evalRun.id));
  }
  return (
    <Dialog
      title={compare ? "Compare the draft with the last version" : "Run an eval"}
      description="Every question of the dataset is asked and graded."
      onClose={onClose}
    >
      {field}
      <Outlook live={live}>{estimate && <EvalScope estimate={estimate} />}</Outlook>
      <PricedAction estimate={estimate} action={start} onConfirm={run}>
        Start the eval
      </PricedAction>
    </Dialog>
  );
}
