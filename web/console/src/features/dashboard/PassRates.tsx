import { ChartLine } from "lucide-react";
import { graphql, unlessProgress, useLive } from "@/api";
import type { DashboardQuery } from "@/gql/graphql";
import { Card, Empty, LineChart, LinkButton, Loaded, ratePoints, Select, useParam } from "@/ui";

type Days = DashboardQuery["passRates"];

const OfAgent = graphql(`
  query DashboardRates($name: String!) {
    agent(name: $name) { passRates { day rate { passed failed share } } }
  }
`);

export function PassRates({ days, agents }: { days: Days; agents: { name: string }[] }) {
  const [name, setName] = useParam("agent");
  const chosen = useLive(OfAgent, { name }, { pause: !name, when: unlessProgress });
  const data = chosen.loading ? undefined : chosen.data;
  const points = ratePoints(name ? (data?.agent?.passRates ?? []) : days);
  const options = [
    { value: "", label: "All agents" },
    ...agents.map(({ name }) => ({ value: name, label: name })),
  ];
  const picker = (
    <Select
      hideLabel
      label="Agent"
      options={options}
      value={name}
      onChange={(event) => setName(event.target.value)}
    />
  );
  return (
    <Card title="Pass rate" description="By day, over 30 days" actions={picker}>
      {name && !data ? (
        <Loaded live={{ ...chosen, data }} />
      ) : points.length ? (
        <LineChart label="Pass rate by day" points={points} />
      ) : (
        <Empty
          icon={ChartLine}
          title="No whole dataset has been run"
          action={
            <LinkButton small to="/datasets">
              Choose a dataset
            </LinkButton>
          }
        >
          Evals and suites draw this chart. Checks of changes do not.
        </Empty>
      )}
    </Card>
  );
}
