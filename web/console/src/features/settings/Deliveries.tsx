import { Send } from "lucide-react";
import { graphql, useAction, useLive } from "@/api";
import type { DeliveryFragment as Delivery } from "@/gql/graphql";
import { plural } from "@/lib/format";
import {
  Button,
  Card,
  Code,
  Dialog,
  Disclosure,
  Empty,
  Loaded,
  NotFound,
  Pager,
  Status,
  Time,
  usePaging,
} from "@/ui";

graphql(
  `fragment Delivery on WebhookDelivery { id payload state attempts dueAt lastStatus lastError createdAt }`,
);

const Log = graphql(`
  query Deliveries($id: ID!, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on Webhook {
        name
        deliveries(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...Delivery } }
      }
    }
  }
`);

const Replay = graphql(`
  mutation DeliveryReplay($id: ID!) { webhookDeliveryReplay(id: $id) { userErrors { code field message } } }
`);

export function Deliveries({ id, onClose }: { id: string; onClose: () => void }) {
  const paging = usePaging(id);
  const live = useLive(Log, { id, ...paging.variables });
  return (
    <Dialog size="side" title="Deliveries" description="The last 30 days." onClose={onClose}>
      <Loaded live={live}>
        {({ node }) =>
          node?.__typename === "Webhook" ? (
            <Card title={node.name} flush>
              {!node.deliveries.totalCount && <Empty icon={Send} title="Nothing was sent yet" />}
              <ul className="list">
                {node.deliveries.nodes.map((each) => (
                  <Row key={each.id} delivery={each} />
                ))}
              </ul>
              <Pager paging={paging} of={node.deliveries} />
            </Card>
          ) : (
            <NotFound what="webhook" />
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Row({ delivery }: { delivery: Delivery }) {
  const { id, payload, state, attempts, dueAt, lastStatus, lastError, createdAt } = delivery;
  const replay = useAction(Replay, { done: "Queued to be sent again" });
  return (
    <li className="stack tight">
      <div className="row">
        <code className="strong">{(payload as { type: string }).type}</code>
        <span className="grow" />
        <Status value={state} />
        <Button small pending={replay.pending} onClick={() => replay.run({ id })}>
          Send again
        </Button>
      </div>
      <p className="muted small">
        <Time at={createdAt} /> · {plural(attempts, "attempt")}
        {(lastError ?? lastStatus) && ` · ${lastError ?? `HTTP ${lastStatus}`}`}
        {state === "PENDING" && dueAt && (
          <>
            {" "}
            · next <Time at={dueAt} />
          </>
        )}
      </p>
      <Disclosure summary="Body">
        <Code value={payload} copy />
      </Disclosure>
    </li>
  );
}
