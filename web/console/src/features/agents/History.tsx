import { Tag } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import type { VersionRowFragment } from "@/gql/graphql";
import { count, duration, money, percent, points } from "@/lib/format";
import {
  Badge,
  Card,
  Code,
  Dialog,
  DiffLayout,
  Empty,
  Loaded,
  PagedTable,
  Select,
  Stat,
  Stats,
  Time,
  usePaging,
  useParam,
} from "@/ui";
import { SessionList } from "../sessions/SessionList";
import { lacks, useAgent, versionOptions } from "./agent";
import { SpecDiff } from "./SpecDiff";

graphql(`
  fragment VersionRow on AgentVersion {
    id number createdAt
    spec { instructions }
    publishedBy { name }
    servedBy { name }
    inProduction {
      summary
      ratedDownChange { value }
      failedChange { value }
      figures { runs ratedDown { count value } failed { count value } latencyMs { value } costUsd { value } }
    }
  }
`);

const Versions = graphql(`
  query AgentVersions($name: String!, $first: Int, $after: String) {
    agent(name: $name) {
      versions(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...VersionRow } }
    }
  }
`);

const figuresOf = (version: VersionRowFragment) => version.inProduction?.figures;

export default function History() {
  const agent = useAgent();
  const [shown, show] = useParam("version");
  const paging = usePaging();
  const live = useLive(Versions, { name: agent.name, ...paging.variables });
  const versions = live.data?.agent?.versions;
  const version = versions?.nodes.find((each) => String(each.number) === shown);
  return (
    <>
      <Card flush title="Versions" description="Each with its results in production.">
        <Loaded live={live}>
          {() =>
            versions && (
              <PagedTable
                label="Versions"
                paging={paging}
                of={versions}
                empty={
                  <Empty icon={Tag} title="No version yet">
                    Publish the draft to make the first.
                  </Empty>
                }
                columns={[
                  {
                    header: "Version",
                    cell: ({ number, servedBy }) => (
                      <div className="row">
                        <button
                          type="button"
                          className="row-link"
                          onClick={() => show(String(number))}
                        >
                          v{number}
                        </button>
                        {servedBy.map(({ name }) => (
                          <Badge key={name} tone="good">
                            {name}
                          </Badge>
                        ))}
                      </div>
                    ),
                  },
                  {
                    header: "Published",
                    wide: true,
                    cell: (row) => (
                      <>
                        <Time at={row.createdAt} />{" "}
                        <span className="muted">by {row.publishedBy.name}</span>
                      </>
                    ),
                  },
                  {
                    header: "Runs",
                    end: true,
                    cell: (row) => (row.inProduction ? count(row.inProduction.figures.runs) : "–"),
                  },
                  {
                    header: "Rated down",
                    end: true,
                    cell: (row) => percent(figuresOf(row)?.ratedDown.value),
                  },
                  {
                    header: "Failed",
                    end: true,
                    wide: true,
                    cell: (row) => percent(figuresOf(row)?.failed.value),
                  },
                  {
                    header: "Mean time",
                    end: true,
                    wide: true,
                    cell: (row) => duration(figuresOf(row)?.latencyMs?.value),
                  },
                  {
                    header: "Mean cost",
                    end: true,
                    wide: true,
                    cell: (row) => money(figuresOf(row)?.costUsd?.value),
                  },
                ]}
              />
            )
          }
        </Loaded>
      </Card>
      {!lacks(agent, "RUNS_VIEW") && <SessionList name={agent.name} />}
      {version && <VersionSheet key={version.id} version={version} onClose={() => show(null)} />}
    </>
  );
}

function VersionSheet({ version, onClose }: { version: VersionRowFragment; onClose: () => void }) {
  const { name, latestVersion } = useAgent();
  const { number, publishedBy, createdAt, inProduction } = version;
  const [other, setOther] = useState(number > 1 ? String(number - 1) : "");
  const others = versionOptions(latestVersion?.number).filter(
    (each) => each.value !== String(number),
  );
  const later = other === "draft" || Number(other) > number;
  const otherNumber = other === "draft" ? null : Number(other);
  return (
    <Dialog
      size="side"
      title={`Version ${number}`}
      description={
        <>
          Published by {publishedBy.name} · <Time at={createdAt} />
        </>
      }
      onClose={onClose}
    >
      {inProduction && (
        <Production
          results={inProduction}
          runs={`/activity?${new URLSearchParams({ agent: name, version: String(number) })}`}
        />
      )}
      <div className="row between">
        <Select
          label="Compare with"
          value={other}
          onChange={(event) => setOther(event.target.value)}
          options={[
            { value: "", label: "Nothing" },
            { value: "draft", label: "The draft" },
            ...others,
          ]}
        />
        {other && <DiffLayout />}
      </div>
      {other ? (
        <SpecDiff
          name={name}
          from={later ? number : otherNumber}
          to={later ? otherNumber : number}
        />
      ) : (
        <Code copy value={version.spec.instructions} />
      )}
    </Dialog>
  );
}

function Production({
  results,
  runs,
}: {
  results: NonNullable<VersionRowFragment["inProduction"]>;
  runs: string;
}) {
  const { figures, summary, ratedDownChange, failedChange } = results;
  const moved = (change: typeof failedChange) =>
    change?.value ? ` · ${points(change.value)}` : "";
  return (
    <>
      <Stats>
        <Stat
          label="Rated down"
          value={percent(figures.ratedDown.value)}
          hint={
            <>
              {count(figures.ratedDown.count)} of {count(figures.runs)}
              {moved(ratedDownChange)}
            </>
          }
        />
        <Stat
          label="Failed"
          value={percent(figures.failed.value)}
          hint={
            <>
              {count(figures.failed.count)} of {count(figures.runs)}
              {moved(failedChange)}
            </>
          }
        />
        <Stat
          label="Mean cost"
          value={money(figures.costUsd?.value)}
          hint={figures.latencyMs && `${duration(figures.latencyMs.value)} a run`}
        />
      </Stats>
      <p className="muted">
        {summary} <Link to={runs}>See the runs</Link>
      </p>
    </>
  );
}
