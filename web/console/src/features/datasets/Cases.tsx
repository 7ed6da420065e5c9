import { Plus, Table2, Upload } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { count, percent, plural } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  Filter,
  Filters,
  Loaded,
  Notice,
  Pager,
  SearchBox,
  Stat,
  Stats,
  usePaging,
  useParam,
} from "@/ui";
import { CaseSheet } from "./CaseSheet";
import { CasesTable } from "./CasesTable";
import { useDataset } from "./Dataset";
import { ImportDialog } from "./ImportDialog";

const Query = graphql(`
  query DatasetCases($name: String!, $split: Split, $reviewed: Boolean, $keepWorking: Boolean, $tag: String, $text: String, $version: Int, $first: Int, $after: String) {
    dataset(name: $name) {
      cases(split: $split, reviewed: $reviewed, keepWorking: $keepWorking, tag: $tag, text: $text, version: $version, first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { ...CaseRow }
      }
    }
  }
`);

const Import = graphql(`
  mutation DatasetImport($id: ID!, $file: FileInput!) {
    datasetImport(id: $id, file: $file) {
      changes { added changed notes }
      userErrors { code field message }
    }
  }
`);

const KINDS = {
  "": ["All cases", {}],
  unreviewed: ["Unreviewed", { reviewed: false }],
  training: ["Training", { split: "TRAIN" }],
  "held-out": ["Held out", { split: "HELD_OUT" }],
  "keep-working": ["Keep working", { keepWorking: true }],
} as const;

export default function Cases() {
  const dataset = useDataset();
  const [show] = useParam<keyof typeof KINDS>("show");
  const [tag] = useParam("tag");
  const [text, setText] = useParam("text");
  const [version, setVersion] = useParam("version");
  const [open, setOpen] = useParam("case");
  const filters = {
    ...KINDS[show]?.[1],
    tag: tag || null,
    text: text || null,
    version: Number(version) || null,
  };
  const paging = usePaging(filters);
  const live = useLive(
    Query,
    { name: dataset.name, ...filters, ...paging.variables },
    { when: (change) => change.topic === dataset.id && !change.kind.startsWith("eval.") },
  );
  const mayEdit = dataset.mayEdit && !version;
  const blank = !dataset.counts.total && !version;
  return (
    <>
      {version ? (
        <Notice
          action={
            <Button small onClick={() => setVersion(null)}>
              Show the latest
            </Button>
          }
        >
          These are the cases as they stood in version {version}.
        </Notice>
      ) : (
        !blank && <Counts />
      )}
      <Filters>
        <SearchBox label="Search cases" value={text} onChange={setText} />
        <Filter
          name="show"
          label="Show"
          options={Object.entries(KINDS).map(([value, [label]]) => [value, label])}
        />
        {dataset.tags.length > 0 && (
          <Filter
            name="tag"
            label="Tag"
            options={[
              ["", "Any tag"],
              ...dataset.tags.map(
                ({ name, cases }) => [name, `${name} (${count(cases)})`] as const,
              ),
            ]}
          />
        )}
        {mayEdit && (
          <>
            <ImportCases />
            <Button icon={Plus} onClick={() => setOpen("new")}>
              Add case
            </Button>
          </>
        )}
      </Filters>
      <Card flush>
        <Loaded live={live}>
          {({ dataset: found }) =>
            found ? (
              <>
                <CasesTable
                  cases={found.cases.nodes}
                  mayEdit={mayEdit}
                  onOpen={setOpen}
                  empty={
                    <Empty icon={Table2} title={blank ? "No cases yet" : "No case matches"}>
                      {blank && "Import a spreadsheet of questions, or add the first one by hand."}
                    </Empty>
                  }
                />
                <Pager paging={paging} of={found.cases} />
              </>
            ) : (
              <Empty title="These cases cannot be shown">{live.error?.message}</Empty>
            )
          }
        </Loaded>
      </Card>
      {open && (
        <CaseSheet key={open} id={open === "new" ? null : open} onClose={() => setOpen(null)} />
      )}
    </>
  );
}

function Counts() {
  const { counts, keepWorkingShare } = useDataset();
  return (
    <Stats>
      <Stat
        label="Training"
        value={count(counts.total - counts.heldOut)}
        hint="The improver may read these"
      />
      <Stat label="Held out" value={count(counts.heldOut)} hint="Changes are measured on these" />
      <Stat
        label="Keep working"
        value={count(counts.keepWorking)}
        hint={
          keepWorkingShare == null
            ? "They stand for what goes well"
            : `They stand for ${percent(keepWorkingShare)} of production`
        }
      />
      <Stat
        label="Unreviewed"
        value={count(counts.unreviewed)}
        hint={counts.unreviewed ? "No person has looked at these" : "A person has seen every case"}
      />
    </Stats>
  );
}

function ImportCases() {
  const { id, agent } = useDataset();
  const [open, setOpen] = useState(false);
  const action = useAction(Import, { inline: true });
  const send = async (file: { name: string; base64: string }) => {
    const changes = (await action.run({ id, file }))?.changes;
    return changes
      ? {
          summary: `${plural(changes.added, "case")} added, ${count(changes.changed)} changed`,
          notes: changes.notes,
        }
      : undefined;
  };
  const example = agent
    ? "id,input,reference_answer,tags\nreturns-1,How long can I return it?,30 days.,returns"
    : "id,input,expected_documents\nreturns-1,How long can I return it?,returns.md";
  return (
    <>
      <Button icon={Upload} onClick={() => setOpen(true)}>
        Import
      </Button>
      {open && (
        <ImportDialog
          title="Import cases"
          example={example}
          action={action}
          send={send}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
