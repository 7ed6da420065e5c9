import { ChartLine } from "lucide-react";
import { graphql, unlessProgress, useLive } from "@/api";
import type { DashboardQuery } from "@/gql/graphql";
import { day } from "@/lib/format";
import { Card, Empty, LineChart, Select, useParam } from "@/ui";

type Days = DashboardQuery["passRates"];

const OfAgent = graphql(`
  query DashboardRates($name: String!) {
    agent(name: $name) { passRates { day rate { passed failed share } } }
  }
`);

export function PassRates({ days, agents }: { days: Days; agents: { name: string }[] }) {
  const [name, setName] = useParam("agent");
  const chosen = useLive(OfAgent, { name }, { pause: !name, when: unlessProgress });
  const points = (name ? (chosen.data?.agent?.passRates ?? []) : days).flatMap(
    ({ day: date, rate }) =>
      rate.share === null
        ? []
        : {
            label: day(date),
            value: rate.share,
            at: Date.parse(date),
            note: `${rate.passed} of ${rate.passed + rate.failed}`,
          },
  );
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
    <Card title="Pass rate" description="Each day's eval runs, over 30 days" actions={picker}>
      {points.length ? (
        <LineChart label="Pass rate by day" points={points} />
      ) : (
        <Empty icon={ChartLine} title="No eval runs yet">
          Run a dataset against an agent to start this chart.
        </Empty>
      )}
    </Card>
  );
}
