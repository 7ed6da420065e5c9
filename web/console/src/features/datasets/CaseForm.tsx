import { type ActionState, graphql } from "@/api";
import type { CaseFieldsInput, CaseFormFragment } from "@/gql/graphql";
import {
  Button,
  Checkbox,
  Disclosure,
  Form,
  Input,
  JsonField,
  jsonOf,
  Textarea,
  type Values,
} from "@/ui";
import { ChecksField, checksOf } from "./ChecksField";
import { useDataset } from "./Dataset";

graphql(`
  fragment CaseForm on CaseFields {
    input history { role content } variables tags note mustPass ...Expectations
  }
`);

type Props = {
  of?: CaseFormFragment & { keepWorking: boolean };
  action: ActionState;
  onSave: (fields: CaseFieldsInput) => Promise<unknown>;
  onClose: () => void;
};

export function CaseForm({ of, action, onSave, onClose }: Props) {
  const searches = !!useDataset().knowledgeBase;
  const documents = (
    <Textarea
      name="expectedDocuments"
      label="Documents that the search should find"
      hint="One file name a line."
      rows={2}
      defaultValue={of?.expectedDocuments.join("\n")}
    />
  );
  const answers = (
    <>
      <Textarea
        name="referenceAnswer"
        label="Reference answer"
        hint="A right answer, which the judge compares with."
        rows={2}
        defaultValue={of?.referenceAnswer ?? ""}
      />
      <Textarea
        name="counterExample"
        label="Counter-example"
        hint="A wrong answer, which the answer must not resemble."
        rows={2}
        defaultValue={of?.counterExample ?? ""}
      />
    </>
  );
  return (
    <Form
      action={action}
      onSubmit={async (values) => (await onSave(fieldsOf(values, of))) && onClose()}
    >
      <Textarea name="input" label="Question" required rows={2} defaultValue={of?.input} />
      {searches ? documents : answers}
      <ChecksField checks={of?.checks ?? []} />
      <Input
        name="tags"
        label="Tags"
        hint="Separated by commas. Results are broken down by these."
        defaultValue={of?.tags.join(", ")}
      />
      <div className="columns">
        <Checkbox
          name="mustPass"
          label="Must pass"
          hint="Breaking it rules out a better verdict."
          defaultChecked={of?.mustPass}
        />
        <Checkbox
          name="keepWorking"
          label="Keep working"
          hint="It stands for the conversations that go well."
          defaultChecked={of?.keepWorking}
        />
      </div>
      <Disclosure
        summary="Note, earlier turns, tool calls and more"
        open={!!of?.history.length || !!of?.expectedToolCalls || undefined}
      >
        <Textarea name="note" label="Note" rows={2} defaultValue={of?.note ?? ""} />
        {searches ? answers : documents}
        <JsonField
          name="history"
          label="Earlier turns"
          placeholder='[{"role": "user", "content": "Hi"}]'
          value={of?.history.map(({ role, content }) => ({ role, content }))}
        />
        <JsonField
          name="expectedToolCalls"
          label="Expected tool calls"
          placeholder='{"calls": [{"name": "refund"}], "order": "any_order"}'
          value={of?.expectedToolCalls}
        />
        <JsonField
          name="variables"
          label="Variables"
          placeholder='{"name": "Ada"}'
          value={of?.variables}
        />
      </Disclosure>
      <div className="row end datasets-save">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" pending={action.pending}>
          {of ? "Save" : "Add case"}
        </Button>
      </div>
    </Form>
  );
}

const listOf = (text: string, separator: string) =>
  text
    .split(separator)
    .map((each) => each.trim())
    .filter(Boolean);

function fieldsOf(values: Values, before: Props["of"]): CaseFieldsInput {
  const tags = values.text("tags");
  return {
    input: values.text("input"),
    referenceAnswer: values.optional("referenceAnswer"),
    counterExample: values.optional("counterExample"),
    note: values.optional("note"),
    // A tag from a file may hold a comma, so tags that were not touched are not split again.
    tags: tags === before?.tags.join(", ") ? before.tags : listOf(tags, ","),
    expectedDocuments: listOf(values.text("expectedDocuments"), "\n"),
    mustPass: values.checked("mustPass"),
    keepWorking: values.checked("keepWorking"),
    checks: checksOf(values),
    history: jsonOf(values, "history"),
    expectedToolCalls: jsonOf(values, "expectedToolCalls"),
    variables: jsonOf(values, "variables"),
  };
}
