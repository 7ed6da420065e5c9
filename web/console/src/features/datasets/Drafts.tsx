import { Check, Pencil, Sparkles, X } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { DraftRowFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Badge, Button, Card, Dialog, Empty, Loaded, Pager, usePaging } from "@/ui";
import { CaseForm } from "./CaseForm";
import { useDataset } from "./Dataset";
import { Expectations } from "./Expectations";
import { WriterDialog } from "./Writer";

graphql(`
  fragment DraftRow on CaseDraft { id keepWorking sourceRun { id } ...CaseForm }
`);

const Query = graphql(`
  query DatasetDrafts($name: String!, $first: Int, $after: String) {
    dataset(name: $name) {
      writings(first: 1) { nodes { summary } }
      drafts(first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { ...DraftRow }
      }
    }
  }
`);

const Confirm = graphql(`
  mutation DraftsConfirm($dataset: ID!, $ids: [ID!]!) {
    caseDraftsConfirm(dataset: $dataset, ids: $ids) { userErrors { code field message } }
  }
`);

const Reject = graphql(`
  mutation DraftsReject($dataset: ID!, $ids: [ID!]!) {
    caseDraftsReject(dataset: $dataset, ids: $ids) { userErrors { code field message } }
  }
`);

const Update = graphql(`
  mutation DraftCaseUpdate($id: ID!, $changes: CaseFieldsInput!) {
    caseDraftUpdate(id: $id, changes: $changes) { userErrors { code field message } }
  }
`);

export default function Drafts() {
  const dataset = useDataset();
  const [writing, setWriting] = useState(false);
  const paging = usePaging();
  const live = useLive(Query, { name: dataset.name, ...paging.variables });
  const confirm = useAction(Confirm, { done: "Added to the dataset" });
  const ids = live.data?.dataset?.drafts.nodes.map(({ id }) => id) ?? [];
  const actions = dataset.mayEdit && (
    <>
      {ids.length > 1 && (
        <Button
          icon={Check}
          pending={confirm.pending}
          onClick={() => confirm.run({ dataset: dataset.id, ids })}
        >
          Confirm these {plural(ids.length, "draft")}
        </Button>
      )}
      <Button icon={Sparkles} onClick={() => setWriting(true)}>
        Draft cases
      </Button>
    </>
  );
  return (
    <Card title="Drafts" description="They count once you confirm them." actions={actions} flush>
      <Loaded live={live}>
        {({ dataset: found }) =>
          found && dataset.mayReadAnswers ? (
            <>
              {!ids.length && (
                <Empty icon={Sparkles} title="No drafts wait here">
                  The case writer drafts questions from rated answers and from topics that you name.
                  {found.writings.nodes[0]?.summary && (
                    <p>Its last request: {found.writings.nodes[0].summary}</p>
                  )}
                </Empty>
              )}
              <ul className="list">
                {found.drafts.nodes.map((draft) => (
                  <Draft key={draft.id} draft={draft} />
                ))}
              </ul>
              <Pager paging={paging} of={found.drafts} />
            </>
          ) : (
            <Empty title="You cannot read these drafts">
              {live.error?.message ?? "They are for those who may read the agent's runs."}
            </Empty>
          )
        }
      </Loaded>
      {writing && <WriterDialog dataset={dataset} onClose={() => setWriting(false)} />}
    </Card>
  );
}

function Draft({ draft }: { draft: DraftRowFragment }) {
  const { id: dataset, mayEdit } = useDataset();
  const [editing, setEditing] = useState(false);
  const confirm = useAction(Confirm, { done: "Added to the dataset" });
  const reject = useAction(Reject, { done: "Rejected. It will not be drafted again." });
  const update = useAction(Update, { inline: true });
  const variables = { dataset, ids: [draft.id] };
  return (
    <li className="stack tight">
      <p className="strong prewrap">{draft.input}</p>
      <Expectations of={draft} />
      <div className="row">
        {draft.keepWorking && <Badge>Keep working</Badge>}
        {draft.tags.map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
        {draft.sourceRun && (
          <Link className="small" to={to.run(draft.sourceRun.id)}>
            Its conversation
          </Link>
        )}
        <span className="grow" />
        {mayEdit && (
          <div className="row">
            <Button
              small
              variant="ghost"
              icon={X}
              pending={reject.pending}
              onClick={() => reject.run(variables)}
            >
              Reject
            </Button>
            <Button small variant="ghost" icon={Pencil} onClick={() => setEditing(true)}>
              Edit
            </Button>
            <Button
              small
              icon={Check}
              pending={confirm.pending}
              onClick={() => confirm.run(variables)}
            >
              Confirm
            </Button>
          </div>
        )}
      </div>
      {editing && (
        <Dialog title="Edit draft" size="side" onClose={() => setEditing(false)}>
          <CaseForm
            of={draft}
            action={update}
            onSave={(changes) => update.run({ id: draft.id, changes })}
            onClose={() => setEditing(false)}
          />
        </Dialog>
      )}
    </li>
  );
}
