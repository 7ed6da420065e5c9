import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment } from "@/gql/graphql";
import { count } from "@/lib/format";
import { Dialog, Facts, PricedAction } from "@/ui";
import { Outlook } from "./Outlook";
import { useTarget } from "./Target";

const Estimate = graphql(`
  query ReviewEstimate($name: String!, $dataset: ID) {
    agent(name: $name) {
      reviewEstimate(dataset: $dataset) { likelyUsd atMostUsd answersRead answersAvailable }
    }
  }
`);

const Review = graphql(`
  mutation AgentReview($id: ID!, $dataset: ID, $confirmedUsd: Decimal!) {
    agentReview(id: $id, dataset: $dataset, confirmedUsd: $confirmedUsd) {
      request { id }
      userErrors { code field message }
    }
  }
`);

type Props = { agent: AgentFragment; onStarted: (request: string) => void; onClose: () => void };

export function ReviewDialog({ agent, onStarted, onClose }: Props) {
  const { field, dataset } = useTarget({ datasets: agent.datasets });
  const live = useLive(Estimate, { name: agent.name, dataset });
  const review = useAction(Review, { inline: true });
  const estimate = live.loading ? null : live.data?.agent?.reviewEstimate;
  async function start(confirmedUsd: string) {
    const started = await review.run({ id: agent.id, dataset, confirmedUsd });
    if (started?.request) onStarted(started.request.id);
  }
  return (
    <Dialog
      title="Review my changes"
      description="Reads the draft against the last version and the evidence, and says what each changed line improves, risks or removes."
      onClose={onClose}
    >
      {field}
      <Outlook live={live}>
        {estimate && (
          <Facts
            items={{
              "Answers to read": `${count(estimate.answersRead)} of ${count(estimate.answersAvailable)}`,
            }}
          />
        )}
      </Outlook>
      <PricedAction estimate={estimate} action={review} onConfirm={start}>
        Start the review
      </PricedAction>
    </Dialog>
  );
}
