import { Sparkles } from "lucide-react";
import { useState } from "react";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import { RefusedIdeas } from "@/features/suggestions/Evidence";
import type { BodyRequestStateFragment as Request } from "@/gql/graphql";
import { count, money, plural } from "@/lib/format";
import { Card, Loaded, Notice, PricedAction, Select, Status, Time } from "@/ui";
import { useBody } from "./Body";
import { useKind } from "./kinds";
import { Proposal } from "./Proposal";

graphql(`
  fragment BodyRequestState on BodyRequest {
    status reason summary answersRead answersAvailable costUsd createdAt
    refused { ...RefusedIdea }
  }
`);

const Query = graphql(`
  query BodyImprovement($id: ID!) {
    node(id: $id) {
      __typename
      ... on VersionedText {
        agents { draft { spec { model } } }
        proposal { ...BodyProposalDetail }
        latestRequest { ...BodyRequestState }
      }
    }
    modelProfiles(first: 200) { nodes { name } }
  }
`);

const Estimate = graphql(`
  query BodyImproveEstimate($id: ID!, $model: String!) {
    node(id: $id) {
      __typename
      ... on VersionedText { improveEstimate(model: $model) { likelyUsd atMostUsd answersRead answersAvailable } }
    }
  }
`);

const Start = graphql(`
  mutation BodyImprove($id: ID!, $model: String!, $confirmedUsd: Decimal!) {
    bodyImprove(id: $id, model: $model, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

export default function Improve() {
  const live = useLive(Query, { id: useBody().id });
  return (
    <Loaded live={live}>
      {({ node, modelProfiles }) => {
        if (node?.__typename !== "Skill" && node?.__typename !== "ContextFile") return null;
        const { proposal, latestRequest: request } = node;
        const working = request?.status === "QUEUED" || request?.status === "RUNNING";
        return (
          <>
            {proposal && (
              <Proposal key={`${proposal.id} ${proposal.revision}`} proposal={proposal} />
            )}
            <div className="with-aside">
              {!working && (
                <Asking
                  again={!!proposal}
                  models={modelProfiles.nodes.map(({ name }) => name)}
                  usual={node.agents[0]?.draft.spec.model}
                />
              )}
              {request && <LastRequest request={request} />}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function Asking({ again, models, usual }: { again: boolean; models: string[]; usual?: string }) {
  const { id } = useBody();
  const { noun } = useKind();
  const [model, setModel] = useState(usual ?? models[0] ?? "");
  const live = useLive(Estimate, { id, model }, { when: unlessProgress });
  const start = useAction(Start, { inline: true });
  const node = live.data?.node;
  const estimate = node && "improveEstimate" in node ? node.improveEstimate : null;
  return (
    <Card
      title={again ? "Ask again" : `Improve this ${noun}`}
      description={
        again
          ? "A new request rewrites the change that waits."
          : "The improver reads the runs that used it, and proposes a new text. Nothing changes until you apply it."
      }
    >
      <Select
        label="Model that writes"
        value={model}
        onChange={(event) => setModel(event.target.value)}
        options={models.map((value) => ({ value, label: value }))}
        hint={
          estimate &&
          `It would read ${count(estimate.answersRead)} of ${plural(estimate.answersAvailable, "answer")}.`
        }
      />
      {live.error && <Notice>{live.error.message}</Notice>}
      <PricedAction
        icon={Sparkles}
        variant={again ? "secondary" : "primary"}
        estimate={live.loading ? null : estimate}
        action={start}
        onConfirm={(confirmedUsd) => start.run({ id, model, confirmedUsd })}
      >
        Improve
      </PricedAction>
    </Card>
  );
}

function LastRequest({ request }: { request: Request }) {
  return (
    <Card
      title={
        <span className="row between">
          Last request <Status value={request.status} />
        </span>
      }
    >
      <p className="muted small">
        <Time at={request.createdAt} /> · read {count(request.answersRead)} of{" "}
        {plural(request.answersAvailable, "answer")} · {money(request.costUsd)}
      </p>
      {request.reason && <Notice tone="warn">{request.reason}</Notice>}
      {request.summary && <p className="prewrap">{request.summary}</p>}
      <RefusedIdeas ideas={request.refused} />
    </Card>
  );
}
