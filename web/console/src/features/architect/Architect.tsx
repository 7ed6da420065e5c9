import { DraftingCompass, Plus } from "lucide-react";
import { NavLink, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import { Card, Empty, LinkButton, Loaded, Page, Pager, Time, usePaging } from "@/ui";
import { Chat } from "./Chat";
import { Composer } from "./Composer";
import "./architect.css";

const Start = graphql(`
  query Architect($first: Int, $after: String) {
    modelProfiles(first: 100) { nodes { name } }
    architectChats(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id title createdAt }
    }
  }
`);

export default function Architect() {
  const { chat } = useParams();
  const paging = usePaging(null, 10);
  const live = useLive(Start, paging.variables);
  return (
    <Page
      title="Architect"
      description="It drafts agents and explains results, and acts only when you approve."
      actions={
        chat && (
          <LinkButton icon={Plus} to="/architect">
            New chat
          </LinkButton>
        )
      }
    >
      <Loaded live={live}>
        {({ modelProfiles, architectChats: chats }) => (
          <div className="with-aside">
            {chat ? (
              <Chat id={chat} />
            ) : (
              <NewChat models={modelProfiles.nodes.map((each) => each.name)} />
            )}
            <Card title="Your chats" description="Only you see them." flush>
              {!chats.totalCount && <Empty title="No chats yet" />}
              <ul className="list">
                {chats.nodes.map(({ id, title, createdAt }) => (
                  <li key={id}>
                    <NavLink className="row-link truncate" to={`/architect/${id}`}>
                      {title}
                    </NavLink>
                    <p className="muted small">
                      <Time at={createdAt} />
                    </p>
                  </li>
                ))}
              </ul>
              <Pager paging={paging} of={chats} />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function NewChat({ models }: { models: string[] }) {
  if (!models.length) {
    return (
      <Card>
        <Empty
          icon={DraftingCompass}
          title="The Architect needs a model"
          action={<LinkButton to="/settings/models">Add a model</LinkButton>}
        />
      </Card>
    );
  }
  return (
    <Card>
      <Empty icon={DraftingCompass} title="What would you like to build?">
        Describe an agent, or ask why a test came out as it did.
      </Empty>
      <Composer models={models} />
    </Card>
  );
}
