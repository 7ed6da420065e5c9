import { useState } from "react";
import { useBeforeUnload, useBlocker } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { AgentLinks, Reach } from "@/features/knowledge/Reach";
import { Button, Card, Dialog, Form, Input, LinkButton, Markdown, Notice, Textarea } from "@/ui";
import { useBody } from "./Body";
import { useKind } from "./kinds";

const Affected = graphql(`
  query BodyReach($id: ID!) { affectedBy(id: $id) { ...Reach } }
`);

export const UpdateBody = graphql(`
  mutation BodyUpdate($isSkill: Boolean!, $id: ID!, $version: Int!, $description: String!, $body: String!) {
    skillUpdate(id: $id, version: $version, description: $description, body: $body) @include(if: $isSkill) { userErrors { code field message } }
    contextFileUpdate(id: $id, version: $version, description: $description, body: $body) @skip(if: $isSkill) { userErrors { code field message } }
  }
`);

export default function Editor() {
  const file = useBody();
  const reach = useLive(Affected, { id: file.id }).data?.affectedBy;
  return (
    <>
      {file.proposal && (
        <Notice
          action={
            <LinkButton small to="improve">
              Review it
            </LinkButton>
          }
        >
          A proposed change waits for a decision.
        </Notice>
      )}
      <div className="with-aside">
        <Card>{file.mayEdit ? <Fields /> : <Markdown text={file.body} />}</Card>
        <div className="stack">
          <Card title="Used by">
            <p>
              <AgentLinks agents={file.agents} />
            </p>
          </Card>
          {reach && (
            <Card title="What a change reaches" description="It takes effect without publishing.">
              <Reach of={reach} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

function Fields() {
  const { isSkill, description: label } = useKind();
  const { id, version, description, body } = useBody();
  // An edit remembers the version that it began from, so that it cannot overwrite another's.
  const [edit, setEdit] = useState<{ version: number; description: string; body: string }>();
  const shown = edit ?? { version, description, body };
  const changed = shown.body !== body || shown.description !== description;
  const save = useAction(UpdateBody, { inline: true, done: "Saved as a new version" });
  const beginFrom = (next: typeof edit) => {
    save.reset();
    setEdit(next);
  };
  return (
    <Form
      action={save}
      onSubmit={async () => (await save.run({ isSkill, id, ...shown })) && setEdit(undefined)}
    >
      {changed && shown.version !== version && !save.pending && (
        <Notice
          tone="warn"
          title={`Somebody saved version ${version} meanwhile`}
          action={
            <Button small onClick={() => beginFrom({ ...shown, version })}>
              Keep mine
            </Button>
          }
        >
          Discard your changes to see it, or keep yours to save over it.
        </Notice>
      )}
      <Input
        name="description"
        label={label}
        value={shown.description}
        onChange={(event) => setEdit({ ...shown, description: event.target.value })}
      />
      <Textarea
        name="body"
        label="Text"
        mono
        rows={14}
        value={shown.body}
        onChange={(event) => setEdit({ ...shown, body: event.target.value })}
      />
      <div className="row">
        <Button type="submit" variant="primary" pending={save.pending} disabled={!changed}>
          Save version {version + 1}
        </Button>
        {changed && <Button onClick={() => beginFrom(undefined)}>Discard changes</Button>}
      </div>
      {changed && <Unsaved />}
    </Form>
  );
}

/** Asks before the page is left. */
function Unsaved() {
  const leaving = useBlocker(true);
  useBeforeUnload((event) => event.preventDefault());
  if (leaving.state !== "blocked") return null;
  return (
    <Dialog
      title="Leave without saving?"
      description="Your changes will be lost."
      onClose={leaving.reset}
    >
      <div className="row end">
        <Button onClick={leaving.reset}>Stay</Button>
        <Button variant="danger" onClick={leaving.proceed}>
          Leave
        </Button>
      </div>
    </Dialog>
  );
}
