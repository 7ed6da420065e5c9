import { Pencil, Play } from "lucide-react";
import { useState } from "react";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import { EvalScope } from "@/features/suggestions/Outlook";
import type { SuitePageFragment } from "@/gql/graphql";
import { Button, Dialog, FormDialog, Menu, Notice, PricedAction, Select, useDeleting } from "@/ui";
import { SettingsFields, settingsOf } from "./SuiteForm";

const Update = graphql(`
  mutation SuiteUpdate($id: ID!, $settings: SuiteSettingsInput, $repin: Boolean! = false) {
    suiteUpdate(id: $id, settings: $settings, repin: $repin) { userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation SuiteDelete($id: ID!) { suiteDelete(id: $id) { userErrors { code field message } } }
`);

const Estimate = graphql(`
  query SuiteEstimate($id: ID!, $version: Int) {
    node(id: $id) {
      __typename
      ... on Suite {
        agent { versions(first: 50) { nodes { number } } }
        estimate(version: $version) { ...EvalScope }
      }
    }
  }
`);

const Run = graphql(`
  mutation SuiteStart($id: ID!, $version: Int, $confirmedUsd: Decimal!) {
    suiteRun(id: $id, version: $version, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

export function SuiteActions({ suite }: { suite: SuitePageFragment }) {
  const [open, setOpen] = useState<"edit" | "run">();
  const close = () => setOpen(undefined);
  const update = useAction(Update, { inline: true, done: "The suite is saved" });
  const { id, name } = suite;
  const deleting = useDeleting({
    name,
    consequence: "Its history goes with it.",
    mutation: Delete,
    variables: { id },
    leave: "/suites",
  });
  const mayEdit = suite.agent.permissions.includes("EDIT");
  return (
    <>
      {mayEdit && (
        <Button icon={Pencil} onClick={() => setOpen("edit")}>
          Edit
        </Button>
      )}
      <Button
        variant="primary"
        icon={Play}
        blocked={
          suite.dataset.permissions.includes("RUN") ? null : "You may not run this suite's dataset."
        }
        onClick={() => setOpen("run")}
      >
        Run suite
      </Button>
      {mayEdit && <Menu>{deleting.item}</Menu>}
      {open === "edit" && (
        <FormDialog
          title={`Edit ${name}`}
          submit="Save"
          action={update}
          onClose={close}
          onSubmit={(values) => update.run({ id, settings: settingsOf(values) })}
        >
          <SettingsFields of={suite.settings} />
        </FormDialog>
      )}
      {deleting.dialog}
      {open === "run" && <RunDialog suite={suite} onClose={close} />}
    </>
  );
}

export function Repin({ id }: { id: string }) {
  const repin = useAction(Update, { done: "The guard now asks the latest cases" });
  return (
    <Button small pending={repin.pending} onClick={() => repin.run({ id, repin: true })}>
      Use the latest
    </Button>
  );
}

function RunDialog({ suite, onClose }: { suite: SuitePageFragment; onClose: () => void }) {
  const [chosen, setChosen] = useState("");
  const variables = { id: suite.id, version: Number(chosen) || null };
  const live = useLive(Estimate, variables, {
    when: unlessProgress,
  });
  const run = useAction(Run, { inline: true });
  const found = live.data?.node?.__typename === "Suite" ? live.data.node : undefined;
  const versions =
    found?.agent.versions.nodes.map(({ number }) => ({
      value: `${number}`,
      label: `Version ${number}`,
    })) ?? [];
  return (
    <Dialog title={`Run ${suite.name}`} onClose={onClose}>
      <Select
        label="Who answers"
        value={chosen}
        onChange={(event) => setChosen(event.target.value)}
        options={[
          { value: "", label: `The version that ${suite.environment.name} awaits or serves` },
          ...versions,
        ]}
      />
      {found?.estimate && <EvalScope estimate={found.estimate} />}
      {live.error && <Notice tone="warn">{live.error.message}</Notice>}
      <PricedAction
        icon={Play}
        estimate={live.loading ? null : found?.estimate}
        action={run}
        onConfirm={async (confirmedUsd) =>
          (await run.run({ ...variables, confirmedUsd })) && onClose()
        }
      >
        Start
      </PricedAction>
    </Dialog>
  );
}
