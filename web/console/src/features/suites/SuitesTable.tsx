import { LoaderCircle, ShieldCheck } from "lucide-react";
import { Link } from "react-router";
import { graphql } from "@/api";
import type {
  SuiteRowFragment as Row,
  SuiteSettingsFieldsFragment as Settings,
  SuiteOutcome,
} from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { words } from "@/lib/format";
import { Badge, Empty, Table, Time } from "@/ui";

graphql(`
  fragment SuiteSettingsFields on SuiteSettings {
    allowedRegressions minPassRate guards onPublish onChange schedule timeZone
  }
`);

graphql(`
  fragment SuiteRow on Suite {
    id name
    agent { name }
    dataset { name }
    environment { name }
    settings { ...SuiteSettingsFields }
    lastRun { outcome createdAt }
  }
`);

export const SUITE_TONES = { PASSES: "good", FAILS: "bad", INCONCLUSIVE: "warn" } as const;

export function SuiteBadge({ run }: { run: { outcome?: SuiteOutcome | null } | null | undefined }) {
  if (!run) return <Badge>Never run</Badge>;
  if (!run.outcome)
    return (
      <Badge tone="info" icon={LoaderCircle}>
        Under way
      </Badge>
    );
  return <Badge tone={SUITE_TONES[run.outcome]}>{words(run.outcome)}</Badge>;
}

export function Triggers({ settings }: { settings: Settings }) {
  const { guards, onPublish, onChange, schedule } = settings;
  return (
    <div className="row">
      {guards && (
        <Badge tone="info" icon={ShieldCheck}>
          Guard
        </Badge>
      )}
      {onPublish && <Badge>On publish</Badge>}
      {onChange && <Badge>On change</Badge>}
      {schedule && <Badge title={schedule}>Scheduled</Badge>}
      {!guards && !onPublish && !onChange && !schedule && <span className="muted">By hand</span>}
    </div>
  );
}

export function SuitesTable({ suites }: { suites: readonly Row[] }) {
  const empty = (
    <Empty icon={ShieldCheck} title="No suites yet">
      A suite runs a dataset by itself, and can keep a worse version out of production.
    </Empty>
  );
  return (
    <Table
      label="Suites"
      rows={suites}
      empty={empty}
      columns={[
        {
          header: "Suite",
          cell: (row) => (
            <>
              <Link className="row-link" to={to.suite(row.id)}>
                {row.name}
              </Link>
              <p className="muted small">
                {row.agent.name} in {row.environment.name}
              </p>
            </>
          ),
        },
        { header: "Result", cell: (row) => <SuiteBadge run={row.lastRun} /> },
        { header: "Dataset", wide: true, cell: (row) => row.dataset.name },
        { header: "Runs", wide: true, cell: (row) => <Triggers settings={row.settings} /> },
        {
          header: "Last run",
          end: true,
          wide: true,
          cell: (row) => <Time at={row.lastRun?.createdAt} />,
        },
      ]}
    />
  );
}
