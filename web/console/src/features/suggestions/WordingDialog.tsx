import { useState } from "react";
import { type ActionState, graphql, useLive } from "@/api";
import type { ProposalFragment } from "@/gql/graphql";
import { Diff, DiffLayout, FormDialog, Textarea } from "@/ui";
import { useSettled } from "./useSettled";

const WordingDiff = graphql(`
  query WordingDiff($id: ID!, $wording: String!) {
    node(id: $id) { __typename ... on Suggestion { diff(wording: $wording) { ...DiffLine } } }
  }
`);

type Props = {
  suggestion: ProposalFragment;
  submit: string;
  action: ActionState;
  onSubmit: (wording: string) => unknown;
  onClose: () => void;
};

export function WordingDialog({ suggestion, onSubmit, ...dialog }: Props) {
  const [wording, setWording] = useState(suggestion.replacement);
  const node = useLive(WordingDiff, { id: suggestion.id, wording: useSettled(wording) }).data?.node;
  return (
    <FormDialog
      {...dialog}
      size="wide"
      title="Use your own wording"
      description="Only this passage is replaced. Change other text under Build."
      onSubmit={() => onSubmit(wording)}
    >
      <Textarea
        mono
        label="Your wording"
        name="text"
        rows={4}
        value={wording}
        onChange={(event) => setWording(event.target.value)}
      />
      <div className="row between">
        <h3>What would change</h3>
        <DiffLayout />
      </div>
      <Diff lines={node?.__typename === "Suggestion" ? node.diff : suggestion.diff} />
    </FormDialog>
  );
}
