import { Plus } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import type { SuiteSettingsFieldsFragment as Settings, SuiteSettingsInput } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { asPercent, asShare } from "@/lib/shares";
import { AmountInput, Button, Checkbox, FormDialog, Input, Select, type Values } from "@/ui";

const Datasets = graphql(`
  query SuiteDatasets {
    datasets(first: 500) { nodes { id name agent { id name permissions environments { name } } } }
  }
`);

const Create = graphql(`
  mutation SuiteCreate($dataset: ID!, $name: String!, $environment: String!, $settings: SuiteSettingsInput) {
    suiteCreate(dataset: $dataset, name: $name, environment: $environment, settings: $settings) {
      suite { id }
      userErrors { code field message }
    }
  }
`);

/** With `agent`, an id, only that agent's datasets are offered. */
export function NewSuite({ agent }: { agent?: string }) {
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState("");
  const { data } = useLive(Datasets, {}, { when: unlessProgress });
  const create = useAction(Create, { inline: true });
  const datasets = data?.datasets.nodes.filter(
    (each) => each.agent?.permissions.includes("EDIT") && (!agent || each.agent.id === agent),
  );
  const dataset = datasets?.find(({ id }) => id === chosen) ?? datasets?.[0];
  const submit = async (values: Values) => {
    const made = await create.run({
      dataset: values.text("dataset"),
      name: values.text("name"),
      environment: values.text("environment"),
      settings: settingsOf(values),
    });
    if (made?.suite) navigate(to.suite(made.suite.id));
  };
  return (
    <>
      <Button
        variant={agent ? "secondary" : "primary"}
        icon={Plus}
        disabled={!data}
        blocked={data && !dataset ? "A suite needs a dataset of an agent that you may edit." : null}
        onClick={() => setOpen(true)}
      >
        New suite
      </Button>
      {open && datasets && dataset?.agent && (
        <FormDialog
          title="New suite"
          submit="Create"
          action={create}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <Input name="name" label="Name" required placeholder="regression" />
          <div className="columns">
            <Select
              name="dataset"
              label="Dataset"
              value={dataset.id}
              onChange={(event) => setChosen(event.target.value)}
              options={datasets.map(({ id, name }) => ({ value: id, label: name }))}
            />
            <Select
              name="environment"
              label={`Environment of ${dataset.agent.name}`}
              options={dataset.agent.environments.map(({ name }) => ({ value: name, label: name }))}
            />
          </div>
          <SettingsFields />
        </FormDialog>
      )}
    </>
  );
}

export function SettingsFields({ of }: { of?: Settings }) {
  const timeZone = of?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <>
      <div className="columns">
        <AmountInput
          name="minPassRate"
          max={100}
          required
          label="Lowest pass rate, in percent"
          defaultValue={asPercent(of?.minPassRate ?? 0)}
        />
        <Input
          name="allowedRegressions"
          type="number"
          min={0}
          required
          label="Regressions allowed"
          defaultValue={of?.allowedRegressions ?? 0}
        />
      </div>
      <fieldset className="stack tight">
        <legend>When it runs</legend>
        <Checkbox
          name="guards"
          label="As a guard"
          hint="The environment takes a version only after it has passed."
          defaultChecked={of?.guards}
        />
        <Checkbox
          name="onPublish"
          label="When a version is published"
          defaultChecked={of?.onPublish}
        />
        <Checkbox
          name="onChange"
          label="When a bound skill, context file or knowledge base changes"
          defaultChecked={of?.onChange}
        />
      </fieldset>
      <div className="columns">
        <Input
          name="schedule"
          label="Schedule"
          placeholder="None"
          hint="Cron: 0 6 * * 1 is Mondays at 6:00."
          defaultValue={of?.schedule ?? ""}
        />
        <Input name="timeZone" label="Time zone" defaultValue={timeZone} />
      </div>
      <p className="muted small">
        These runs spend money without asking again, with your rights and within the monthly
        budgets.
      </p>
    </>
  );
}

export const settingsOf = (values: Values): SuiteSettingsInput => ({
  minPassRate: asShare(values.number("minPassRate")),
  allowedRegressions: values.number("allowedRegressions"),
  guards: values.checked("guards"),
  onPublish: values.checked("onPublish"),
  onChange: values.checked("onChange"),
  schedule: values.optional("schedule"),
  timeZone: values.optional("timeZone"),
});
