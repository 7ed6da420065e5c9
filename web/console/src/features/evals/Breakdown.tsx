import { useState } from "react";
import { graphql } from "@/api";
import type { SideFiguresFragment as Side, TagResultsFragment } from "@/gql/graphql";
import { count, duration, money, percent, points } from "@/lib/format";
import { Button, Card, type Column, RateBar, Status, Table, useParam } from "@/ui";

graphql(`
  fragment SideFigures on EvalSide {
    number name costUsd costPerAnswerUsd medianLatencyMs reusedTries intendedCalls unrecordedCalls failedMustPass
    rate { ...PassRate }
    retrieval { ...Retrieval }
    comparison { verdict summary change { value } }
    byCriterion { name rate { passed failed share } }
  }
`);

graphql(`
  fragment TagResults on Comparison {
    byTag {
      tag cases confirmedFixes confirmedRegressions
      baseline { share }
      candidate { share }
    }
  }
`);

type Tags = TagResultsFragment["byTag"];

function SidesTable({ sides }: { sides: readonly Side[] }) {
  const many = sides.length > 2;
  return (
    <Card flush title="By side">
      {" "}
      <Table
        label="Sides"
        rows={sides}
        rowKey={(side) => side.number}
        columns={[
          {
            header: "Side",
            cell: (side) => (
              <>
                <span className="strong">{side.name}</span>
                {!!side.reusedTries && (
                  <p className="muted small">
                    {count(side.reusedTries)} answers from an earlier run
                  </p>
                )}
              </>
            ),
          },
          many && {
            header: "Pass rate",
            cell: (side) => side.rate && <RateBar rate={side.rate} />,
          },
          many && {
            header: "Against the first",
            cell: ({ comparison }) =>
              comparison ? (
                <span className="row" title={comparison.summary}>
                  <Status value={comparison.verdict} />
                  {comparison.change && points(comparison.change.value)}
                </span>
              ) : (
                <span className="muted">Baseline</span>
              ),
          },
          sides.some((side) => side.retrieval) && {
            header: "Recall",
            end: true,
            wide: true,
            cell: (side) => percent(side.retrieval?.recall),
          },
          sides.some((side) => side.failedMustPass.length) && {
            header: "Must-pass failed",
            end: true,
            wide: true,
            cell: (side) => count(side.failedMustPass.length),
          },
          { header: "Median time", end: true, cell: (side) => duration(side.medianLatencyMs) },
          {
            header: "Per answer",
            end: true,
            wide: true,
            cell: (side) => money(side.costPerAnswerUsd),
          },
          { header: "Cost", end: true, cell: (side) => money(side.costUsd) },
        ]}
      />
    </Card>
  );
}

export function Breakdown({ sides, tags }: { sides: readonly Side[]; tags: Tags }) {
  const criteria = [...new Set(sides.flatMap((side) => side.byCriterion.map(({ name }) => name)))];
  const bySide = (
    <>
      {sides.length > 1 && sides[0]?.rate && <SidesTable sides={sides} />}
      {criteria.length > 0 && <ByCriterion criteria={criteria} sides={sides} />}
    </>
  );
  if (!tags.length) return bySide;
  return (
    <div className="halves">
      <ByTag tags={tags} />
      <div className="stack">{bySide}</div>
    </div>
  );
}

function ByTag({ tags }: { tags: Tags }) {
  const [, setTag] = useParam("tag");
  const show = (tag: string) => {
    setTag(tag);
    document.getElementById("cases")?.scrollIntoView({ behavior: "smooth" });
  };
  return (
    <Shortlist
      title="By tag"
      rows={tags}
      columns={[
        {
          header: "Tag",
          cell: ({ tag }) => (
            <button type="button" className="row-link" onClick={() => show(tag)}>
              {tag}
            </button>
          ),
        },
        { header: "Cases", end: true, cell: (row) => count(row.cases) },
        {
          header: "Pass rate",
          end: true,
          cell: (row) => `${percent(row.baseline.share)} → ${percent(row.candidate.share)}`,
        },
        { header: "Fixed", end: true, wide: true, cell: (row) => count(row.confirmedFixes) },
        { header: "Broken", end: true, wide: true, cell: (row) => count(row.confirmedRegressions) },
      ]}
    />
  );
}

function ByCriterion({ criteria, sides }: { criteria: string[]; sides: readonly Side[] }) {
  const rateOf = (side: Side, name: string) => {
    const rate = side.byCriterion.find((each) => each.name === name)?.rate;
    return rate ? <RateBar rate={rate} /> : "–";
  };
  return (
    <Shortlist
      title="By criterion"
      rows={criteria}
      columns={[
        { header: "Criterion", cell: (name) => <span className="clamp">{name}</span> },
        ...sides.map((side) => ({
          header: sides.length > 1 ? side.name : "Pass rate",
          cell: (name: string) => rateOf(side, name),
        })),
      ]}
    />
  );
}

const SHORT = 5;

function Shortlist<Row>({
  title,
  rows,
  columns,
}: {
  title: string;
  rows: readonly Row[];
  columns: Column<Row>[];
}) {
  const [all, setAll] = useState(false);
  const toggle = rows.length > SHORT && (
    <Button small variant="ghost" onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show all ${count(rows.length)}`}
    </Button>
  );
  return (
    <Card title={title} actions={toggle} flush>
      <Table label={title} rows={all ? rows : rows.slice(0, SHORT)} columns={columns} />
    </Card>
  );
}
