import { useState } from "react";
import { Select } from "@/ui";

type Named = { id: string; name: string };
export type Targets = { datasets: { nodes: Named[] }; suites?: Named[] };

/** The dataset or suite whose questions are asked: at first, the agent's first dataset. */
export function useTarget({ datasets, suites = [] }: Targets) {
  const options = [
    ...datasets.nodes.map(({ id, name }) => ({ value: id, label: name })),
    ...suites.map(({ id, name }) => ({ value: id, label: `${name} (suite)` })),
  ];
  const [chosen, choose] = useState<string>();
  const id = chosen ?? options[0]?.value ?? null;
  const isSuite = suites.some((each) => each.id === id);
  return {
    dataset: isSuite ? null : id,
    suite: isSuite ? id : null,
    field: id && (
      <Select
        label="Test questions"
        options={options}
        value={id}
        onChange={(event) => choose(event.target.value)}
      />
    ),
  };
}
