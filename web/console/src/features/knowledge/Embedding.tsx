import { graphql, useAction, useLive } from "@/api";
import type { EmbeddingState, KnowledgePageFragment } from "@/gql/graphql";
import { count, plural } from "@/lib/format";
import { Badge, Card, Notice, PricedAction, Progress, Status } from "@/ui";

const Estimate = graphql(`
  query EmbeddingPrice($name: String!) { knowledgeBase(name: $name) { embeddingEstimate { likelyUsd atMostUsd } } }
`);

const Embed = graphql(`
  mutation KnowledgeEmbed($id: ID!, $confirmedUsd: Decimal!) {
    knowledgeBaseEmbed(id: $id, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

const STATES = {
  COMPLETE: "Keywords and meaning",
  RUNNING: "Embedding",
  WAITING: "Waits for embedding",
  STOPPED: "Embedding stopped",
};

export function EmbeddingBadge({ state }: { state: EmbeddingState }) {
  return state === "KEYWORDS_ONLY" ? (
    <Badge>Keywords only</Badge>
  ) : (
    <Status value={state}>{STATES[state]}</Status>
  );
}

/** Shows nothing while the search is at its best. */
export function Embedding({ base }: { base: KnowledgePageFragment }) {
  const { state, passages, embedded, notice } = base.embedding;
  if (state === "COMPLETE" || state === "KEYWORDS_ONLY") return notice && <Notice>{notice}</Notice>;
  return (
    <Card
      title={`${count(embedded)} of ${plural(passages, "passage")} embedded`}
      description={notice ?? "Keywords already find all of them."}
    >
      <Progress label="Passages embedded" value={embedded} max={passages} />
      {state !== "RUNNING" && base.permissions.includes("EDIT") && <EmbedRest base={base} />}
    </Card>
  );
}

function EmbedRest({ base: { id, name } }: { base: KnowledgePageFragment }) {
  const { data, error } = useLive(Estimate, { name }, { when: (change) => change.topic === id });
  const embed = useAction(Embed, { inline: true });
  return (
    <PricedAction
      estimate={data?.knowledgeBase?.embeddingEstimate}
      blocked={error?.message}
      action={embed}
      onConfirm={(confirmedUsd) => embed.run({ id, confirmedUsd })}
    >
      Embed the rest
    </PricedAction>
  );
}
