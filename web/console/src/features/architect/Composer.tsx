import { ArrowUp } from "lucide-react";
import { useNavigate } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { money } from "@/lib/format";
import { onEnter } from "@/lib/keys";
import { Button, Form, Select, Textarea, type Values } from "@/ui";

const Say = graphql(`
  mutation ArchitectSay($text: String!, $chat: ID, $model: String) {
    architectSay(text: $text, chat: $chat, model: $model) { chat { id } userErrors { code field message } }
  }
`);

const Limit = graphql(`query ArchitectLimit { architectAnswerLimitUsd }`);

type Props = { chat?: string; models?: string[]; working?: boolean };

/** Goes on with `chat`, or begins one with a choice of `models`. */
export function Composer({ chat, models, working }: Props) {
  const navigate = useNavigate();
  const limit = useLive(Limit, {}, { when: () => false }).data?.architectAnswerLimitUsd;
  const say = useAction(Say, { inline: true });
  async function send({ text, optional }: Values, form: HTMLFormElement) {
    if (working) return;
    const said = await say.run({ chat, text: text("text"), model: optional("model") });
    if (said) form.reset();
    if (said?.chat && !chat) navigate(`/architect/${said.chat.id}`);
  }
  return (
    <Form action={say} onSubmit={send}>
      <Textarea
        hideLabel
        label="Message"
        name="text"
        placeholder="Write to the Architect"
        rows={2}
        required
        autoFocus
        onKeyDown={onEnter((box) => box.form?.requestSubmit())}
      />
      <div className="row end">
        <span className="muted small grow">
          {limit && `An answer costs at most ${money(limit)}.`}
        </span>
        {models && (
          <Select
            hideLabel
            label="Model"
            name="model"
            options={models.map((value) => ({ value, label: value }))}
          />
        )}
        <Button
          type="submit"
          variant="primary"
          icon={ArrowUp}
          pending={say.pending}
          blocked={working ? "The Architect is still answering." : null}
        >
          Send
        </Button>
      </div>
    </Form>
  );
}
