import { BellOff, CheckCheck } from "lucide-react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { addressOf } from "@/lib/nodes";
import { Button, Empty, Loaded, Pager, Time, usePaging } from "@/ui";

const List = graphql(`
  query Inbox($unread: Boolean!, $first: Int, $after: String) {
    notifications(unread: $unread, first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id title createdAt readAt subject { ...Linked } about { ...Linked } }
    }
  }
`);

const MarkRead = graphql(`
  mutation InboxRead($ids: [ID!]) {
    notificationsMarkRead(ids: $ids) { userErrors { code field message } }
  }
`);

export function MarkAllRead({ small }: { small?: boolean }) {
  const read = useAction(MarkRead);
  return (
    <Button small={small} icon={CheckCheck} pending={read.pending} onClick={() => read.run({})}>
      Mark all read
    </Button>
  );
}

type Props = { unread?: boolean; latest?: number; onOpen?: () => void };

/** All notifications in pages, or only the `latest` few. */
export function Inbox({ unread = false, latest, onOpen }: Props) {
  const paging = usePaging(unread, latest);
  const live = useLive(
    List,
    { unread, ...paging.variables },
    { when: ({ kind }) => kind.startsWith("notification.") },
  );
  const read = useAction(MarkRead);
  const open = (id: string) => {
    void read.run({ ids: [id] });
    onOpen?.();
  };
  return (
    <Loaded live={live}>
      {({ notifications }) => (
        <>
          {!notifications.totalCount && <Empty icon={BellOff} title="You are up to date" />}
          <ul className="list">
            {notifications.nodes.map(({ id, title, createdAt, readAt, subject, about }) => (
              <li key={id} className="row nowrap top">
                <span className={readAt ? "dot" : "dot on"}>
                  {!readAt && <span className="sr-only">Unread</span>}
                </span>
                <div className="grow">
                  <Link
                    className={readAt ? "row-link read" : "row-link unread"}
                    to={addressOf(subject) ?? addressOf(about) ?? "/notifications"}
                    onClick={() => open(id)}
                  >
                    {title}
                  </Link>
                  <p className="muted small">
                    <Time at={createdAt} />
                  </p>
                </div>
              </li>
            ))}
          </ul>
          {!latest && <Pager paging={paging} of={notifications} />}
        </>
      )}
    </Loaded>
  );
}
