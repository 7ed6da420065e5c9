import { type ActionState, graphql, useAction, useLive } from "@/api";
import type { AgentBuildQuery, SpecInput } from "@/gql/graphql";
import { words } from "@/lib/format";
import { Button, Card, Code, Errors, Form, Input, Loaded, Notice, Textarea } from "@/ui";
import { lacks, useAgent } from "../agent";
import { Bindings } from "./Bindings";
import { Capabilities } from "./Capabilities";
import { Connections } from "./Connections";
import { type Part, useEdits } from "./edits";
import { Model } from "./Model";
import { AppTools, OfferedTools } from "./Tools";
import "../agents.css";

const BuildQuery = graphql(`
  query AgentBuild($name: String!) {
    agent(name: $name) {
      draft {
        revision
        offering: spec { offeredTools { ...OfferedTool } }
        spec {
          description instructions model maxSteps approvals knowledge skills contextFiles endpoint
          modelSettings { temperature topP maxTokens timeout parallelToolCalls }
          tools { name description parameters writes }
          toolOverrides { tool name description }
          specialists { name description environment version }
          mcpServers { name tools approval }
          capabilities {
            knowledgeSearch { limit filters }
            compaction { afterTokens keepTurns }
            guardrails { blockedInput blockedOutput blockCredentials message }
            specialists { shareHistory maxCalls }
            pageFetch { allowedDomains maxCharacters }
            memory { limit }
          }
        }
      }
    }
    modelProfiles(first: 1000) { nodes { name } }
    knowledgeBases(first: 1000) { nodes { name } }
    skills(first: 1000) { nodes { name } }
    contextFiles(first: 1000) { nodes { name } }
    agents(first: 1000) { nodes { name } }
    endpoints(first: 1000) { nodes { name } }
    mcpServers(first: 1000) { nodes { name tools { name } } }
  }
`);

const Save = graphql(`
  mutation AgentDraftUpdate($id: ID!, $revision: Int!, $spec: SpecInput!) {
    agentDraftUpdate(id: $id, revision: $revision, spec: $spec) { userErrors { code field message } }
  }
`);

export default function Build() {
  const live = useLive(BuildQuery, { name: useAgent().name });
  return (
    <Loaded live={live}>
      {(data) => data.agent && <Editor choices={data} draft={data.agent.draft} />}
    </Loaded>
  );
}

type Props = { choices: AgentBuildQuery; draft: NonNullable<AgentBuildQuery["agent"]>["draft"] };

function Editor({ choices, draft }: Props) {
  const agent = useAgent();
  const edits = useEdits(agent.id, draft.spec);
  const { spec, set } = edits;
  const save = useAction(Save, { inline: true, done: "The draft is saved" });
  const readOnly = lacks(agent, "EDIT");
  async function submit() {
    if (!edits.parts.length || edits.conflicts.length) return;
    if (
      await save.run({
        id: agent.id,
        revision: draft.revision,
        spec: asPatch(edits.changes, draft.spec),
      })
    )
      edits.settle();
  }
  return (
    <Form onSubmit={submit}>
      {readOnly && <Notice tone="neutral">You can read this draft. {readOnly}</Notice>}
      {!save.pending &&
        edits.conflicts.map((part) => (
          <Conflict key={part} part={part} theirs={draft.spec[part]} edits={edits} />
        ))}
      <fieldset className="with-aside" disabled={!!readOnly}>
        <div className="stack">
          <Card>
            <Textarea
              mono
              label="Instructions"
              rows={14}
              hint="{{variables}} are filled in from each run."
              value={spec.instructions ?? ""}
              onChange={(event) => set("instructions", event.target.value)}
            />
            <Input
              label="Description"
              hint="For people. The model does not see it."
              value={spec.description ?? ""}
              onChange={(event) => set("description", event.target.value)}
            />
          </Card>
          <OfferedTools {...{ spec, set }} tools={draft.offering.offeredTools} />
          <AppTools {...{ spec, set }} />
          <Connections {...{ spec, set, choices }} />
        </div>
        <div className="stack">
          <Model {...{ spec, set, choices }} />
          <Bindings {...{ spec, set, choices }} />
          <Capabilities {...{ spec, set }} />
        </div>
      </fieldset>
      {edits.parts.length > 0 && <SaveBar edits={edits} save={save} />}
    </Form>
  );
}

type Edits = ReturnType<typeof useEdits>;

const nameOf = (part: Part) => words(part.replace(/[A-Z]/g, " $&")).toLowerCase();

function SaveBar({ edits, save }: { edits: Edits; save: ActionState }) {
  const overtaken = "Someone saved just before you. Nothing you typed is lost: save again.";
  const errors = save.errors.map((each) =>
    each.code === "CONFLICT" ? { ...each, message: overtaken } : each,
  );
  const blocked =
    edits.conflicts.length > 0 && !save.pending
      ? "First choose between your change and theirs, at the top."
      : null;
  return (
    <div className="action-bar stack tight">
      <Errors errors={errors} />
      <div className="row">
        <span className="grow">{blocked ?? `Unsaved: ${edits.parts.map(nameOf).join(", ")}`}</span>
        <Button
          variant="ghost"
          onClick={() => {
            edits.discard(...edits.parts);
            save.reset();
          }}
        >
          Discard
        </Button>
        <Button type="submit" variant="primary" pending={save.pending} blocked={blocked}>
          Save draft
        </Button>
      </div>
    </div>
  );
}

function Conflict({ part, theirs, edits }: { part: Part; theirs: unknown; edits: Edits }) {
  return (
    <Notice tone="warn" title={`Someone else changed the ${nameOf(part)} while you were editing`}>
      <div className="stack tight">
        <p>Yours is still in the form below. This is theirs:</p>
        <Code copy value={theirs} />
        <div className="row">
          <Button onClick={() => edits.keepMine(part)}>Keep mine</Button>
          <Button onClick={() => edits.discard(part)}>Use theirs</Button>
        </div>
      </div>
    </Notice>
  );
}

/** The API merges objects, so a search filter that was taken out has to be named, as null. */
function asPatch(changes: SpecInput, saved: SpecInput): SpecInput {
  const search = changes.capabilities?.knowledgeSearch;
  if (!search) return changes;
  const earlier = Object.keys(saved.capabilities?.knowledgeSearch?.filters ?? {});
  const filters = {
    ...Object.fromEntries(earlier.map((key) => [key, null])),
    ...(search.filters as object),
  };
  return {
    ...changes,
    capabilities: { ...changes.capabilities, knowledgeSearch: { ...search, filters } },
  };
}
