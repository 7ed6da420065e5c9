import { ListPlus } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { Button, Checkbox, FormDialog, Select, toast, type Values } from "@/ui";

const Datasets = graphql(`
  query MakeCaseDatasets { datasets(first: 1000) { nodes { id name permissions agent { id } } } }
`);

const Add = graphql(`
  mutation MakeCase($dataset: ID!, $run: ID!, $keepWorking: Boolean!) {
    casesAddFromRuns(dataset: $dataset, runs: [$run], keepWorking: $keepWorking) {
      dataset { name }
      changes { added notes }
      userErrors { code field message }
    }
  }
`);

export function MakeCase({ run, agent }: { run: string; agent: string }) {
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const { data } = useLive(
    Datasets,
    {},
    { when: (change) => ["created", "shared"].includes(change.kind) },
  );
  const add = useAction(Add, { inline: true });
  const datasets = data?.datasets.nodes.filter(
    (each) => each.agent?.id === agent && each.permissions.includes("EDIT"),
  );
  const submit = async (values: Values) => {
    const added = await add.run({
      dataset: values.text("dataset"),
      run,
      keepWorking: values.checked("keepWorking"),
    });
    if (!added?.dataset || !added.changes) return false;
    const { name } = added.dataset;
    const said = [
      added.changes.added ? `Added to ${name}.` : "No case was added.",
      ...added.changes.notes,
    ];
    toast(said.join(" "), added.changes.added ? "good" : "info", {
      label: "Open",
      run: () => navigate(to.dataset(name)),
    });
    return true;
  };
  return (
    <>
      <Button
        icon={ListPlus}
        disabled={!datasets}
        blocked={datasets?.length === 0 ? "This agent has no dataset that you may edit." : null}
        onClick={() => setOpen(true)}
      >
        Make a test case
      </Button>
      {open && datasets && (
        <FormDialog
          title="Make a test case"
          description="A bad or failed answer becomes the counter-example, and a good one the reference."
          submit="Add case"
          action={add}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <Select
            name="dataset"
            label="Dataset"
            options={datasets.map(({ id, name }) => ({ value: id, label: name }))}
          />
          <Checkbox
            name="keepWorking"
            label="Keep working"
            hint="It stands for the conversations that go well, and this answer is its reference."
          />
        </FormDialog>
      )}
    </>
  );
}
