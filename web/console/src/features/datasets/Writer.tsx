import { Sparkles } from "lucide-react";
import { useState } from "react";
import { graphql, type Problem, useAction, useLive } from "@/api";
import type { WritingScopeFragment, WritingStateFragment } from "@/gql/graphql";
import { count, money, plural } from "@/lib/format";
import {
  AmountInput,
  Button,
  Dialog,
  Facts,
  FormDialog,
  Input,
  Notice,
  PricedAction,
  Textarea,
} from "@/ui";

graphql(`
  fragment WritingScope on WritingEstimate { likelyUsd atMostUsd model cases ratedDown ratedUp keepWorking }
`);

graphql(`
  fragment WritingState on CaseWriting { id status reason planned costUsd summary }
`);

const Estimate = graphql(`
  query WriterEstimate($name: String!, $sources: CaseSourcesInput!) {
    dataset(name: $name) { writingEstimate(sources: $sources) { ...WritingScope } }
  }
`);

const Write = graphql(`
  mutation WriterStart($dataset: ID!, $sources: CaseSourcesInput!, $confirmedUsd: Decimal!) {
    casesWrite(dataset: $dataset, sources: $sources, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

const Resume = graphql(`
  mutation WriterResume($id: ID!, $moreUsd: Decimal) {
    caseWritingResume(id: $id, moreUsd: $moreUsd) { userErrors { code field message } }
  }
`);

const Cancel = graphql(`
  mutation WriterCancel($id: ID!) { caseWritingCancel(id: $id) { userErrors { code field message } } }
`);

export function WriterDialog({
  dataset,
  onClose,
}: {
  dataset: { id: string; name: string };
  onClose: () => void;
}) {
  const [typed, setTyped] = useState({
    ratedDown: "10",
    ratedUp: "0",
    keepWorking: "0",
    perTopic: "5",
    topics: "",
  });
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: (event: { target: { value: string } }) =>
      setTyped({ ...typed, [name]: event.target.value }),
  });
  const whole = (text: string) => Math.trunc(Number(text));
  const sources = {
    ratedDown: whole(typed.ratedDown),
    ratedUp: whole(typed.ratedUp),
    keepWorking: whole(typed.keepWorking),
    perTopic: whole(typed.perTopic),
    topics: typed.topics
      .split("\n")
      .map((topic) => topic.trim())
      .filter(Boolean),
  };
  const live = useLive(
    Estimate,
    { name: dataset.name, sources },
    { when: (change) => change.topic === dataset.id },
  );
  const write = useAction(Write, { inline: true });
  const estimate = live.data?.dataset?.writingEstimate;
  return (
    <Dialog
      title="Draft cases"
      description="Drafts wait for you, and count once you confirm them."
      onClose={onClose}
    >
      <div className="columns">
        <Input type="number" min={0} label="From bad answers" {...field("ratedDown")} />
        <Input type="number" min={0} label="From good answers" {...field("ratedUp")} />
        <Input type="number" min={0} label="From ordinary runs" {...field("keepWorking")} />
        <Input type="number" min={1} label="For each topic" {...field("perTopic")} />
      </div>
      <Textarea
        label="Topics"
        hint="One a line. The writer makes up questions about each."
        rows={2}
        {...field("topics")}
      />
      <WritingScope estimate={estimate} problem={live.error} />
      <PricedAction
        icon={Sparkles}
        estimate={live.loading ? null : estimate}
        action={write}
        onConfirm={async (confirmedUsd) =>
          (await write.run({ dataset: dataset.id, sources, confirmedUsd })) && onClose()
        }
      >
        Draft cases
      </PricedAction>
    </Dialog>
  );
}

export function WritingScope({
  estimate,
  problem,
}: {
  estimate?: WritingScopeFragment | null;
  problem?: Problem;
}) {
  if (problem) return <Notice tone="warn">{problem.message}</Notice>;
  if (!estimate) return null;
  return (
    <>
      <hr />
      <Facts
        items={{
          Cases: `Up to ${count(estimate.cases)}`,
          "From bad answers": count(estimate.ratedDown),
          "From other runs": count(estimate.ratedUp + estimate.keepWorking),
          "Written by": estimate.model,
        }}
      />
    </>
  );
}

/** Shows nothing once the writing has ended. */
export function WritingProgress({
  writing,
  mayEdit,
}: {
  writing: WritingStateFragment;
  mayEdit: boolean;
}) {
  const [resuming, setResuming] = useState(false);
  const resume = useAction(Resume, { inline: true });
  const cancel = useAction(Cancel);
  const { id, status } = writing;
  if (status === "COMPLETED" || status === "CANCELLED") return null;
  const stopped = status === "PAUSED" || status === "FAILED";
  const actions = mayEdit && (
    <div className="row">
      {stopped && (
        <Button small onClick={() => setResuming(true)}>
          Resume
        </Button>
      )}
      <Button small pending={cancel.pending} onClick={() => cancel.run({ id })}>
        Stop writing
      </Button>
    </div>
  );
  return (
    <Notice
      tone={stopped ? "warn" : "info"}
      title={
        stopped
          ? "The case writer has stopped"
          : `Writing up to ${plural(writing.planned, "case")}…`
      }
      action={actions}
    >
      {writing.reason} It has cost {money(writing.costUsd)} so far.
      {resuming && (
        <FormDialog
          title="Resume writing"
          submit="Resume"
          action={resume}
          onClose={() => setResuming(false)}
          onSubmit={(values) => resume.run({ id, moreUsd: values.optional("moreUsd") })}
        >
          <AmountInput
            name="moreUsd"
            label="May spend a further, in USD"
            hint="Leave it empty to stay within the price that was confirmed."
          />
        </FormDialog>
      )}
    </Notice>
  );
}
