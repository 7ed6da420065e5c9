import { Check, Repeat2 } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { TryDetailFragment, TryInput } from "@/gql/graphql";
import { Button, Form, Notice, Textarea } from "@/ui";

const Overturn = graphql(`
  mutation GradeOverturn($of: TryInput!, $passed: Boolean!, $note: String!) {
    gradeOverturn(of: $of, passed: $passed, note: $note) { userErrors { code field message } }
  }
`);

const Confirm = graphql(`
  mutation GradeConfirm($of: TryInput!) { gradeConfirm(of: $of) { userErrors { code field message } } }
`);

const Withdraw = graphql(`
  mutation GradeWithdraw($of: TryInput!) { gradeWithdraw(of: $of) { userErrors { code field message } } }
`);

type Props = { graded: TryDetailFragment; of: TryInput; mayGrade: boolean };

/** What a person made of a try's grade, or the means to say so. */
export function Grading({ graded, of, mayGrade }: Props) {
  const [passed, setPassed] = useState<boolean>();
  const confirm = useAction(Confirm);
  const decided = graded.gradedStatus === "PASSED" || graded.gradedStatus === "FAILED";
  if (graded.humanGrade) return <Given graded={graded} of={of} mayGrade={mayGrade} />;
  if (!mayGrade || (!decided && !graded.run)) return null;
  if (passed !== undefined)
    return <Overturning of={of} passed={passed} onClose={() => setPassed(undefined)} />;
  return (
    <div className="row">
      {decided && (
        <Button small icon={Check} pending={confirm.pending} onClick={() => confirm.run({ of })}>
          Grade is right
        </Button>
      )}
      {graded.gradedStatus !== "PASSED" && (
        <Button small icon={Repeat2} onClick={() => setPassed(true)}>
          Should pass
        </Button>
      )}
      {graded.gradedStatus !== "FAILED" && (
        <Button small icon={Repeat2} onClick={() => setPassed(false)}>
          Should fail
        </Button>
      )}
    </div>
  );
}

function Given({ graded, of, mayGrade }: Props) {
  const withdraw = useAction(Withdraw);
  const who = graded.humanGrade?.gradedBy?.name ?? "A person";
  return (
    <Notice
      title={
        graded.overturned
          ? `${who} overturned the grade from ${graded.gradedStatus.toLowerCase()}`
          : `${who} confirmed the grade`
      }
      action={
        mayGrade && (
          <Button small pending={withdraw.pending} onClick={() => withdraw.run({ of })}>
            Undo
          </Button>
        )
      }
    >
      <p className="prewrap">{graded.humanGrade?.note}</p>
    </Notice>
  );
}

function Overturning({
  of,
  passed,
  onClose,
}: {
  of: TryInput;
  passed: boolean;
  onClose: () => void;
}) {
  const overturn = useAction(Overturn, { inline: true, done: "The grade is overturned" });
  return (
    <Form
      action={overturn}
      onSubmit={async (values) =>
        (await overturn.run({ of, passed, note: values.text("note") })) && onClose()
      }
    >
      <Textarea
        name="note"
        label={`Why should it ${passed ? "pass" : "fail"}?`}
        hint="Rates, verdicts and suites follow at once."
        rows={2}
        required
        autoFocus
      />
      <div className="row">
        <Button small type="submit" variant="primary" pending={overturn.pending}>
          Overturn
        </Button>
        <Button small onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
