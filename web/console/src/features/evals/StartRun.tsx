import { Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import { EvalScope } from "@/features/suggestions/Outlook";
import { to } from "@/lib/addresses";
import { Button, Checkbox, Dialog, Loaded, Notice, PricedAction, Select } from "@/ui";

const Choices = graphql(`
  query EvalStartChoices($dataset: String!) {
    dataset(name: $dataset) {
      id
      agent { draft { spec { model } } versions(first: 50) { nodes { number } } }
    }
    modelProfiles(first: 200) { nodes { name } }
  }
`);

const Estimate = graphql(`
  query EvalStartEstimate($dataset: String!, $compare: Boolean!, $version: Int, $models: [String!], $stability: Boolean!, $fresh: Boolean!) {
    dataset(name: $dataset) {
      evalEstimate(compare: $compare, version: $version, models: $models, stability: $stability, fresh: $fresh) {
        ...EvalScope
      }
    }
  }
`);

const Start = graphql(`
  mutation EvalStart($dataset: ID!, $confirmedUsd: Decimal!, $compare: Boolean!, $version: Int, $models: [String!], $stability: Boolean!, $fresh: Boolean!) {
    evalRunStart(dataset: $dataset, confirmedUsd: $confirmedUsd, compare: $compare, version: $version, models: $models, stability: $stability, fresh: $fresh) {
      evalRun { id }
      userErrors { code field message }
    }
  }
`);

const MODES = {
  once: ["Run once", "The pass rate of the draft, or of one version."],
  compare: ["Compare with the last version", "Whether the draft is better, with a verdict."],
  models: ["Compare models", "The agent's own model beside up to seven others."],
  stability: ["Test stability", "Asks everything twice, and counts what changed."],
} as const;

/** The button that starts an eval run of the dataset with this name, after its estimate. */
export function StartRun({ dataset, blocked }: { dataset: string; blocked?: string | null }) {
  const [open, setOpen] = useState(false);
  const live = useLive(Choices, { dataset }, { pause: !open });
  return (
    <>
      <Button variant="primary" icon={Play} blocked={blocked} onClick={() => setOpen(true)}>
        Run eval
      </Button>
      {open && (
        <Dialog title={`Run ${dataset}`} onClose={() => setOpen(false)}>
          <Loaded live={live}>
            {(data) =>
              data.dataset && (
                <Wish
                  id={data.dataset.id}
                  dataset={dataset}
                  versions={data.dataset.agent?.versions.nodes.map((each) => each.number)}
                  others={data.modelProfiles.nodes
                    .map((each) => each.name)
                    .filter((name) => name !== data.dataset?.agent?.draft.spec.model)}
                />
              )
            }
          </Loaded>
        </Dialog>
      )}
    </>
  );
}

/** `versions` is undefined for a knowledge base's dataset, which has nothing to choose. */
type WishProps = { id: string; dataset: string; versions?: number[]; others: string[] };

function Wish({ id, dataset, versions, others }: WishProps) {
  const navigate = useNavigate();
  const [mode, setMode] = useState("once");
  const [version, setVersion] = useState("");
  const [models, setModels] = useState<string[]>([]);
  const [fresh, setFresh] = useState(false);
  const wish = {
    compare: mode === "compare",
    stability: mode === "stability",
    models: mode === "models" ? models : null,
    version: mode !== "compare" && version ? Number(version) : null,
    fresh,
  };
  const unchosen = wish.models?.length === 0;
  const live = useLive(Estimate, { dataset, ...wish }, { pause: unchosen, when: unlessProgress });
  const estimate = live.loading || unchosen ? null : live.data?.dataset?.evalEstimate;
  const start = useAction(Start, { inline: true });
  const confirm = async (confirmedUsd: string) => {
    const started = await start.run({ dataset: id, confirmedUsd, ...wish });
    if (started?.evalRun) navigate(to.evalRun(started.evalRun.id));
  };
  const toggle = (name: string) =>
    setModels(models.includes(name) ? models.filter((each) => each !== name) : [...models, name]);
  return (
    <>
      {versions && (
        <fieldset className="stack tight">
          <legend className="sr-only">What to find out</legend>
          {Object.entries(MODES).map(([value, [label, hint]]) => (
            <Checkbox
              key={value}
              type="radio"
              name="mode"
              label={label}
              hint={hint}
              checked={mode === value}
              onChange={() => setMode(value)}
            />
          ))}
        </fieldset>
      )}
      {mode === "models" && (
        <fieldset className="stack tight">
          <legend>Other models</legend>
          {others.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={models.includes(name)}
              onChange={() => toggle(name)}
            />
          ))}
          {!others.length && <p className="muted">Add another model in the settings first.</p>}
        </fieldset>
      )}
      {!!versions?.length && mode !== "compare" && (
        <Select
          label="Who answers"
          value={version}
          onChange={(event) => setVersion(event.target.value)}
          options={[
            { value: "", label: "The draft" },
            ...versions.map((number) => ({ value: String(number), label: `Version ${number}` })),
          ]}
        />
      )}
      {(fresh || !!estimate?.reused) && (
        <Checkbox
          label="Ask the baseline afresh"
          hint="Otherwise its answers from the last day are used again."
          checked={fresh}
          onChange={() => setFresh(!fresh)}
        />
      )}
      <hr />
      {live.data?.dataset?.evalEstimate && !unchosen && (
        <EvalScope estimate={live.data.dataset.evalEstimate} />
      )}
      {live.error && !unchosen && <Notice tone="warn">{live.error.message}</Notice>}
      <PricedAction
        icon={Play}
        estimate={estimate}
        action={start}
        onConfirm={confirm}
        blocked={unchosen ? "Choose a model to compare with." : null}
      >
        Start
      </PricedAction>
    </>
  );
}
