import { useState } from "react";
import { graphql, useAction } from "@/api";
import { to } from "@/lib/addresses";
import { count, plural } from "@/lib/format";
import { Badge, Button, Card, LinkButton } from "@/ui";
import { TopicRow } from "../gaps/TopicRow";
import { DraftCheckDialog } from "./DraftCheck";
import { isWorking, missingTopics, type Session } from "./session";

const SetAside = graphql(`
  mutation SessionTopicSetAside($id: ID!, $topic: ID!, $aside: Boolean!) {
    sessionTopicSetAside(id: $id, topic: $topic, aside: $aside) { userErrors { code field message } }
  }
`);

/** The knowledge that this session found missing, and what became of it. */
export function Topics({ session, onlyDrafted }: { session: Session; onlyDrafted?: boolean }) {
  const [checking, setChecking] = useState<string>();
  const putAside = useAction(SetAside);
  const topics = session.topics.filter((each) => !onlyDrafted || each.topic.draft);
  if (!topics.length) return null;
  return (
    <div id="topics">
      <Card
        flush
        title={onlyDrafted ? "Knowledge drafts" : "Missing from the knowledge base"}
        description={!onlyDrafted && tally(session)}
        actions={
          session.finishedAt && (
            <LinkButton small to={to.agent(session.agent.name, "gaps")}>
              Open Knowledge gaps
            </LinkButton>
          )
        }
      >
        {topics.map(({ topic, setAside }) => {
          const open = session.canSteer && !topic.covered;
          return (
            <TopicRow key={topic.id} topic={topic} editable={session.canSteer && !setAside}>
              {setAside && <Badge>Set aside</Badge>}
              {open && !setAside && !isWorking(session) && topic.draft?.status === "COMPLETED" && (
                <Button small onClick={() => setChecking(topic.draft?.id)}>
                  Check whether it helps
                </Button>
              )}
              {open && (
                <Button
                  small
                  variant="ghost"
                  onClick={() =>
                    putAside.run({ id: session.id, topic: topic.id, aside: !setAside })
                  }
                >
                  {setAside ? "Take it up again" : "Not now"}
                </Button>
              )}
            </TopicRow>
          );
        })}
      </Card>
      {checking && (
        <DraftCheckDialog
          session={session}
          draft={checking}
          onClose={() => setChecking(undefined)}
        />
      )}
    </div>
  );
}

function tally(session: Session) {
  const drafts = missingTopics(session).map((each) => each.topic.draft);
  const stale = drafts.filter((each) => each?.stale).length;
  const ready = drafts.filter((each) => each?.status === "COMPLETED" && !each.stale).length;
  const parts = [
    `${plural(drafts.length, "topic")} still missing`,
    ready && `${count(ready)} ready to add`,
    stale && `${count(stale)} with an outdated draft`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}
