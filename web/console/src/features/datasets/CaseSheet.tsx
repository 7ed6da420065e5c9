import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { Transcript } from "@/features/activity/Transcript";
import type { CaseDetailFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Badge, Dialog, Empty, Loaded, Notice } from "@/ui";
import { CaseForm } from "./CaseForm";
import { CaseActions, CaseLabels, SPLITS } from "./CasesTable";
import { useDataset } from "./Dataset";
import { Expectations } from "./Expectations";

graphql(`
  fragment CaseDetail on Case { current sourceRun { id } ...CaseRow ...CaseForm }
`);

const Query = graphql(`
  query CaseById($id: ID!) { node(id: $id) { __typename ...CaseDetail } }
`);

const Create = graphql(`
  mutation CaseCreate($dataset: ID!, $case: CaseCreateInput!) {
    casesCreate(dataset: $dataset, cases: [$case]) { userErrors { code field message } }
  }
`);

const Update = graphql(`
  mutation CaseUpdate($dataset: ID!, $case: CaseUpdateInput!) {
    casesUpdate(dataset: $dataset, cases: [$case]) { userErrors { code field message } }
  }
`);

/** The case with this id, or without one a new case. */
export function CaseSheet({ id, onClose }: { id: string | null; onClose: () => void }) {
  const dataset = useDataset().id;
  const live = useLive(Query, { id: id ?? "" }, { pause: !id });
  const create = useAction(Create, { inline: true, done: "The case is added" });
  return (
    <Dialog title={id ? "Case" : "New case"} size="side" onClose={onClose}>
      {id ? (
        <Loaded live={live}>
          {({ node }) =>
            node?.__typename === "Case" ? (
              <Existing shown={node} onClose={onClose} />
            ) : (
              <Empty title="There is no such case" />
            )
          }
        </Loaded>
      ) : (
        <CaseForm
          action={create}
          onSave={(fields) => create.run({ dataset, case: fields })}
          onClose={onClose}
        />
      )}
    </Dialog>
  );
}

function Existing({ shown, onClose }: { shown: CaseDetailFragment; onClose: () => void }) {
  const { id: dataset, mayEdit } = useDataset();
  const update = useAction(Update, { inline: true, done: "The case is saved", leaving: true });
  // What was typed stays on the page when somebody else changes the case meanwhile.
  const [editable] = useState(mayEdit && shown.current);
  return (
    <>
      <div className="row">
        <Badge>{SPLITS[shown.split]}</Badge>
        <CaseLabels of={shown} />
        <code className="muted">{shown.key}</code>
        {shown.sourceRun && <Link to={to.run(shown.sourceRun.id)}>Its conversation</Link>}
        <span className="grow" />
        {editable && shown.current && <CaseActions cases={[shown]} onDone={onClose} />}
      </div>
      {!shown.current && (
        <Notice tone="warn">This wording has since been changed or removed.</Notice>
      )}
      {editable ? (
        <CaseForm
          of={shown}
          action={update}
          onSave={(fields) => update.run({ dataset, case: { ...fields, id: shown.id } })}
          onClose={onClose}
        />
      ) : (
        <>
          <Transcript history={shown.history} input={shown.input} />
          <Expectations of={shown} />
          {shown.note && <p className="quote prewrap">{shown.note}</p>}
        </>
      )}
    </>
  );
}
