import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { TopicFragment } from "@/gql/graphql";
import { Dialog, Notice, PricedAction, Select } from "@/ui";
import { Outlook } from "../suggestions/Outlook";

const Estimate = graphql(`
  query TopicDraftEstimate($id: ID!, $knowledgeBase: ID) {
    node(id: $id) {
      __typename
      ... on KnowledgeTopic {
        agent { draft { spec { knowledge } } }
        draftEstimate(knowledgeBase: $knowledgeBase) { likelyUsd atMostUsd }
      }
    }
    knowledgeBases(first: 1000) { nodes { id name } }
  }
`);

const Write = graphql(`
  mutation KnowledgeDraftWrite($topic: ID!, $knowledgeBase: ID, $confirmedUsd: Decimal!) {
    knowledgeDraftWrite(topic: $topic, knowledgeBase: $knowledgeBase, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

export function WriteDialog({ topic, onClose }: { topic: TopicFragment; onClose: () => void }) {
  const [chosen, choose] = useState("");
  const knowledgeBase = chosen || null;
  const live = useLive(Estimate, { id: topic.id, knowledgeBase });
  const write = useAction(Write, { inline: true });
  const found = live.data?.node?.__typename === "KnowledgeTopic" ? live.data.node : null;
  const bases =
    live.data?.knowledgeBases.nodes.filter((each) =>
      found?.agent.draft.spec.knowledge.includes(each.name),
    ) ?? [];
  return (
    <Dialog
      title={`Draft “${topic.title}”`}
      description="Writes a document from the questions and what the knowledge base holds. Nothing is added until you have reviewed it."
      onClose={onClose}
    >
      {bases.length > 1 && (
        <Select
          label="Knowledge base"
          value={chosen}
          onChange={(event) => choose(event.target.value)}
          options={[
            { value: "", label: "The first that you may edit" },
            ...bases.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
      )}
      {topic.draft?.status === "COMPLETED" && (
        <Notice tone="warn">This replaces the present draft, with your edits.</Notice>
      )}
      <Outlook live={live} />
      <PricedAction
        estimate={live.loading ? null : found?.draftEstimate}
        action={write}
        onConfirm={async (confirmedUsd) =>
          (await write.run({ topic: topic.id, knowledgeBase, confirmedUsd })) && onClose()
        }
      >
        Write the draft
      </PricedAction>
    </Dialog>
  );
}
