import { Download } from "lucide-react";
import { Link, Outlet, useOutletContext, useParams } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { StartRun } from "@/features/evals/StartRun";
import type { DatasetPageFragment, ExportFormat } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { download } from "@/lib/files";
import { Loaded, Menu, MenuItem, NotFound, Page, ShareButton, useDeleting } from "@/ui";
import { WritingProgress } from "./Writer";
import "./datasets.css";

graphql(`
  fragment DatasetPage on Dataset {
    id name version visibility permissions keepWorkingShare
    agent { name permissions }
    knowledgeBase { name }
    counts { total heldOut keepWorking unreviewed }
    tags { name cases }
  }
`);

// What waits needs more rights than the dataset does, so its refusal must not hide the page.
const Waiting = graphql(`
  query DatasetWaiting($name: String!) {
    dataset(name: $name) {
      drafts(first: 1) { totalCount }
      reviewQueue(first: 1) { totalCount }
      writings(first: 1) { nodes { ...WritingState } }
    }
  }
`);

const Query = graphql(`
  query DatasetByName($name: String!) { dataset(name: $name) { ...DatasetPage } }
`);

const Export = graphql(`
  mutation DatasetExport($id: ID!, $format: ExportFormat!) {
    datasetExport(id: $id, format: $format) { content userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation DatasetDelete($id: ID!) { datasetDelete(id: $id) { userErrors { code field message } } }
`);

/** For the pages of a dataset's tabs. */
export function useDataset() {
  const dataset = useOutletContext<DatasetPageFragment>();
  return {
    ...dataset,
    mayEdit: dataset.permissions.includes("EDIT"),
    mayReadAnswers: !!dataset.knowledgeBase || !!dataset.agent?.permissions.includes("RUNS_VIEW"),
  };
}

export default function Dataset() {
  const { dataset: name = "" } = useParams();
  const live = useLive(Query, { name });
  return (
    <Loaded live={live}>
      {({ dataset }) => (dataset ? <Shown dataset={dataset} /> : <NotFound what="dataset" />)}
    </Loaded>
  );
}

function Shown({ dataset }: { dataset: DatasetPageFragment }) {
  const { name, agent, knowledgeBase, counts } = dataset;
  const waiting = useLive(Waiting, { name }, { when: (change) => change.topic === dataset.id }).data
    ?.dataset;
  const writing = waiting?.writings.nodes[0];
  const blocked = !dataset.permissions.includes("RUN")
    ? "You may not run this dataset."
    : counts.total
      ? null
      : "Add cases first.";
  return (
    <Page
      title={name}
      crumbs={[{ to: "/datasets", label: "Datasets" }]}
      description={
        <>
          {agent && (
            <>
              Tests <Link to={to.agent(agent.name)}>{agent.name}</Link> ·{" "}
            </>
          )}
          {knowledgeBase && (
            <>
              Tests the search of{" "}
              <Link to={to.knowledgeBase(knowledgeBase.name)}>{knowledgeBase.name}</Link> ·{" "}
            </>
          )}
          Version {dataset.version}
        </>
      }
      actions={
        <>
          <ShareButton resource={dataset} />
          <StartRun dataset={name} blocked={blocked} />
          <MoreActions dataset={dataset} />
        </>
      }
      tabs={[
        { to: to.dataset(name), label: "Cases", count: counts.total, end: true },
        ...(agent
          ? [{ to: to.dataset(name, "drafts"), label: "Drafts", count: waiting?.drafts.totalCount }]
          : []),
        { to: to.dataset(name, "results"), label: "Results" },
        { to: to.dataset(name, "review"), label: "Review", count: waiting?.reviewQueue.totalCount },
        { to: to.dataset(name, "versions"), label: "Versions" },
        { to: to.dataset(name, "settings"), label: "Settings" },
      ]}
    >
      {writing && (
        <WritingProgress writing={writing} mayEdit={dataset.permissions.includes("EDIT")} />
      )}
      <Outlet context={dataset} />
    </Page>
  );
}

function MoreActions({ dataset }: { dataset: DatasetPageFragment }) {
  const action = useAction(Export);
  const deleting = useDeleting({
    name: dataset.name,
    consequence: "Its cases, eval runs and reports go with it.",
    mutation: Delete,
    variables: { id: dataset.id },
    leave: "/datasets",
  });
  const save = async (format: ExportFormat) => {
    const content = (await action.run({ id: dataset.id, format }))?.content;
    if (content != null) download(`${dataset.name}.${format.toLowerCase()}`, content);
  };
  return (
    <>
      <Menu>
        {(["CSV", "JSONL"] as const).map((format) => (
          <MenuItem key={format} icon={Download} onSelect={() => save(format)}>
            Export as {format}
          </MenuItem>
        ))}
        {dataset.permissions.includes("EDIT") && deleting.item}
      </Menu>
      {deleting.dialog}
    </>
  );
}
