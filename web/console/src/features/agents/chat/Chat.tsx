import { MessageSquarePlus, MessagesSquare, SendHorizontal } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import { onEnter } from "@/lib/keys";
import { Button, Card, Empty, Input, Notice, Textarea } from "@/ui";
import { lacks, useAgent } from "../agent";
import { useHasEdits } from "../build/edits";
import { Turn } from "./Turn";
import "../agents.css";

const Ask = graphql(`
  mutation ChatAsk($agent: ID!, $chat: ChatInput!) { agentRun(agent: $agent, chat: $chat) { run { id } userErrors { code field message } } }
`);

type Conversation = { name: string; runs: string[]; variables: Record<string, string> };

const fresh = (variables = {}): Conversation => ({
  name: `test-${crypto.getRandomValues(new Uint32Array(2)).join("")}`,
  runs: [],
  variables,
});

/** It lasts as long as the tab, so that one can change the draft and come back. */
function useConversation(agent: string) {
  const key = `chat-${agent}`;
  const [conversation, set] = useState<Conversation>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? fresh(),
  );
  function keep(next: Conversation) {
    sessionStorage.setItem(key, JSON.stringify(next));
    set(next);
  }
  return [conversation, keep] as const;
}

export default function Chat() {
  const agent = useAgent();
  const [conversation, keep] = useConversation(agent.id);
  const { name, runs, variables } = conversation;
  const [ended, setEnded] = useState<string>();
  const ask = useAction(Ask);
  const unsaved = useHasEdits(agent.id);
  const names = [
    ...new Set(
      Array.from(
        agent.draft.spec.instructions.matchAll(/\{\{\s*(\w+)\s*\}\}/g),
        (found) => found[1] as string,
      ),
    ),
  ];
  const answering = runs.at(-1) !== undefined && runs.at(-1) !== ended;
  async function send(input: string) {
    const asked = await ask.run({
      agent: agent.id,
      chat: { input, draft: true, conversation: name, variables },
    });
    if (asked?.run) keep({ ...conversation, runs: [...runs, asked.run.id] });
    return !!asked;
  }
  return (
    <div className={names.length ? "with-aside" : undefined}>
      <Card
        flush
        title="Test the draft"
        description="Tools really run. Tests are never read as evidence."
        actions={
          runs.length > 0 && (
            <Button icon={MessageSquarePlus} onClick={() => keep(fresh(variables))}>
              New conversation
            </Button>
          )
        }
        footer={
          <Composer
            pending={ask.pending}
            blocked={lacks(agent, "RUN") ?? (answering ? "Wait for the answer, or stop it." : null)}
            onSend={send}
          />
        }
      >
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
        <div className="chat-log" role="log" aria-label="Conversation" tabIndex={0}>
          {!runs.length && (
            <Empty icon={MessagesSquare} title="Ask what your users would ask">
              The saved draft answers, whatever is published.
            </Empty>
          )}
          <div className="stack loose">
            {unsaved && (
              <Notice tone="warn">
                Your unsaved changes under Build are not part of this test.
              </Notice>
            )}
            {runs.map((id, index) => (
              <Turn key={id} id={id} onEnded={index === runs.length - 1 ? setEnded : undefined} />
            ))}
          </div>
        </div>
      </Card>
      {names.length > 0 && (
        <Card title="Variables" description="They are filled into the instructions.">
          {names.map((each) => (
            <Input
              key={each}
              label={each}
              value={variables[each] ?? ""}
              onChange={(event) =>
                keep({ ...conversation, variables: { ...variables, [each]: event.target.value } })
              }
            />
          ))}
        </Card>
      )}
    </div>
  );
}

type ComposerProps = {
  pending: boolean;
  blocked: string | null;
  onSend: (input: string) => Promise<boolean>;
};

function Composer({ pending, blocked, onSend }: ComposerProps) {
  const [text, setText] = useState("");
  async function send() {
    if (!text.trim() || pending || blocked) return;
    if (await onSend(text)) setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
  }

  return (
    <div className="chat-composer row nowrap">
      <div className="grow">
        <Textarea
          hideLabel
          label="Message"
          placeholder="Ask a question"
          rows={1}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onEnter(send)}
        />
      </div>
      <Button
        variant="primary"
        icon={SendHorizontal}
        pending={pending}
        blocked={blocked}
        onClick={send}
      >
        Send
      </Button>
    </div>
  );
}
