import { Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { graphql, useLive } from "@/api";
import type { ArchitectMessageFragment as Message } from "@/gql/graphql";
import { money, words } from "@/lib/format";
import {
  Card,
  Code,
  Disclosure,
  IconButton,
  Loaded,
  Markdown,
  NotFound,
  Notice,
  Status,
  useDeleting,
} from "@/ui";
import { Composer } from "./Composer";
import { Proposal } from "./Proposal";

graphql(
  `fragment ArchitectMessage on ArchitectMessage { speaker content tool card { ...ArchitectCard } }`,
);

const Read = graphql(`
  query ArchitectChat($id: ID!) {
    node(id: $id) {
      __typename
      ... on ArchitectChat { title model status problem costUsd messages { ...ArchitectMessage } }
    }
  }
`);

const Delete = graphql(`
  mutation ArchitectDelete($id: ID!) { architectChatDelete(id: $id) { userErrors { code field message } } }
`);

export function Chat({ id }: { id: string }) {
  const live = useLive(Read, { id });
  const end = useRef<HTMLDivElement>(null);
  const said = live.data?.node?.__typename === "ArchitectChat" ? live.data.node.messages.length : 0;
  useEffect(() => {
    if (said) end.current?.scrollIntoView({ block: "nearest" });
  }, [said]);
  return (
    <Loaded live={live}>
      {({ node: chat }) =>
        chat?.__typename === "ArchitectChat" ? (
          <Card
            title={chat.title}
            description={`${chat.model} · ${money(chat.costUsd)} so far`}
            actions={<DeleteButton id={id} />}
          >
            <div className="stack" role="log" aria-label="Messages">
              {chat.messages.map((message, index) => (
                <Said key={index} message={message} />
              ))}
              {chat.status === "WORKING" && <Status value="RUNNING">Answering</Status>}
              {chat.problem && <Notice tone="bad">{chat.problem}</Notice>}
            </div>
            <div ref={end} className="architect-composer">
              <Composer chat={id} working={chat.status === "WORKING"} />
            </div>
          </Card>
        ) : (
          <NotFound what="chat" />
        )
      }
    </Loaded>
  );
}

function Said({ message: { speaker, content, tool, card } }: { message: Message }) {
  if (card) return <Proposal card={card} outcome={content} />;
  if (!content) return null;
  if (speaker === "PERSON") return <p className="bubble asked prewrap">{content}</p>;
  if (speaker === "ARCHITECT") return <Markdown text={content} />;
  return (
    <Disclosure summary={words(tool ?? "tool")}>
      <Code value={content} />
    </Disclosure>
  );
}

function DeleteButton({ id }: { id: string }) {
  const { ask, dialog } = useDeleting({
    name: "this chat",
    consequence: "What you approved in it stays.",
    mutation: Delete,
    variables: { id },
    leave: "/architect",
  });
  return (
    <>
      <IconButton icon={Trash2} label="Delete this chat" onClick={ask} />
      {dialog}
    </>
  );
}
