import type { ReactNode } from "react";
import type { CapabilitiesInput } from "@/gql/graphql";
import { Card, Checkbox, Input } from "@/ui";
import { LinesField, NumberField, ObjectField } from "./Controls";
import type { Editor } from "./edits";

type Name = keyof CapabilitiesInput;
type Settings<N extends Name> = NonNullable<CapabilitiesInput[N]>;

type Props<N extends Name> = {
  editor: Editor;
  name: N;
  label: string;
  hint: string;
  children: (settings: Settings<N>, tune: (change: Settings<N>) => void) => ReactNode;
};

function Capability<N extends Name>({
  editor: { spec, set },
  name,
  label,
  hint,
  children,
}: Props<N>) {
  const settings = spec.capabilities?.[name];
  const put = (value: object | null) =>
    set("capabilities", { ...spec.capabilities, [name]: value });
  return (
    <div className="stack tight">
      <Checkbox
        label={label}
        hint={hint}
        checked={!!settings}
        onChange={(event) => put(event.target.checked ? {} : null)}
      />
      {settings && (
        <div className="agent-indent stack tight">
          {children(settings, (change) => put({ ...settings, ...change }))}
        </div>
      )}
    </div>
  );
}

export function Capabilities(editor: Editor) {
  const { knowledge, specialists, capabilities } = editor.spec;
  return (
    <Card title="Capabilities">
      <Capability
        editor={editor}
        name="guardrails"
        label="Guardrails"
        hint="Blocks questions and answers by pattern."
      >
        {(settings, tune) => (
          <>
            <LinesField
              label="Blocked questions"
              hint="One regular expression a line."
              value={settings.blockedInput}
              onChange={(blockedInput) => tune({ blockedInput })}
            />
            <LinesField
              label="Blocked answers"
              value={settings.blockedOutput}
              onChange={(blockedOutput) => tune({ blockedOutput })}
            />
            <Input
              label="What is said instead"
              placeholder="Default"
              value={settings.message ?? ""}
              onChange={(event) => tune({ message: event.target.value || null })}
            />
            <Checkbox
              label="Block keys and passwords"
              checked={settings.blockCredentials ?? true}
              onChange={(event) => tune({ blockCredentials: event.target.checked })}
            />
          </>
        )}
      </Capability>
      <Capability editor={editor} name="memory" label="Memory" hint="Keeps notes about each user.">
        {(settings, tune) => (
          <NumberField
            label="Notes in the prompt"
            value={settings.limit}
            onChange={(limit) => tune({ limit })}
          />
        )}
      </Capability>
      <Capability
        editor={editor}
        name="compaction"
        label="Compaction"
        hint="Summarises long conversations."
      >
        {(settings, tune) => (
          <>
            <NumberField
              label="After this many tokens"
              value={settings.afterTokens}
              onChange={(afterTokens) => tune({ afterTokens })}
            />
            <NumberField
              label="Turns kept as they are"
              value={settings.keepTurns}
              onChange={(keepTurns) => tune({ keepTurns })}
            />
          </>
        )}
      </Capability>
      <Capability
        editor={editor}
        name="pageFetch"
        label="Page fetch"
        hint="Reads web pages from allowed domains."
      >
        {(settings, tune) => (
          <>
            <LinesField
              label="Allowed domains"
              hint="One a line."
              value={settings.allowedDomains}
              onChange={(allowedDomains) => tune({ allowedDomains })}
            />
            <NumberField
              label="Most characters of a page"
              value={settings.maxCharacters}
              onChange={(maxCharacters) => tune({ maxCharacters })}
            />
          </>
        )}
      </Capability>
      {!!(knowledge?.length || capabilities?.knowledgeSearch) && (
        <Capability
          editor={editor}
          name="knowledgeSearch"
          label="Tune the search"
          hint="Otherwise it uses the defaults."
        >
          {(settings, tune) => (
            <>
              <NumberField
                label="Passages from a search"
                value={settings.limit}
                onChange={(limit) => tune({ limit })}
              />
              <ObjectField
                label="Filters on metadata"
                value={settings.filters}
                onChange={(filters) => tune({ filters })}
              />
            </>
          )}
        </Capability>
      )}
      {!!(specialists?.length || capabilities?.specialists) && (
        <Capability
          editor={editor}
          name="specialists"
          label="Tune the specialists"
          hint="Otherwise they are asked with the defaults."
        >
          {(settings, tune) => (
            <>
              <NumberField
                label="Most calls in a run"
                value={settings.maxCalls}
                onChange={(maxCalls) => tune({ maxCalls })}
              />
              <Checkbox
                label="Show them the conversation"
                checked={!!settings.shareHistory}
                onChange={(event) => tune({ shareHistory: event.target.checked })}
              />
            </>
          )}
        </Capability>
      )}
    </Card>
  );
}
