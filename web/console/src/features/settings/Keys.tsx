import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { KeysRowFragment as Key } from "@/gql/graphql";
import { day } from "@/lib/format";
import { Button, Card, Empty, FormDialog, Loaded, PagedTable, Status, usePaging } from "@/ui";
import { NewKey, PERMISSIONS } from "./NewKey";
import { Secret } from "./Secret";

graphql(
  `fragment KeysRow on ApiKey { id name hint state expiresAt permissions member { name } resource { name } }`,
);

const List = graphql(`
  query Keys($first: Int, $after: String) {
    keys(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...KeysRow } }
  }
`);

const Revoke = graphql(`
  mutation KeyRevoke($id: ID!) { keyRevoke(id: $id) { userErrors { code field message } } }
`);

export default function Keys() {
  const paging = usePaging();
  const live = useLive(List, paging.variables);
  const [creating, setCreating] = useState(false);
  const [secret, setSecret] = useState<string | null>();
  const [ending, setEnding] = useState<Key>();
  const revoke = useAction(Revoke, { done: "Key revoked", inline: true });
  return (
    <>
      <Card
        title="API keys"
        description="How programs and scripts call Redraft."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New key
          </Button>
        }
        flush
      >
        <Loaded live={live}>
          {({ keys }) => (
            <PagedTable
              label="Keys"
              paging={paging}
              of={keys}
              empty={<Empty icon={KeyRound} title="No keys yet" />}
              columns={[
                {
                  header: "Key",
                  cell: (key) => (
                    <>
                      <p className="strong">{key.name}</p>
                      <code className="muted">{key.hint}</code>
                    </>
                  ),
                },
                { header: "Acts as", wide: true, cell: (key) => key.member.name },
                { header: "May", wide: true, cell: scopeOf },
                {
                  header: "Expires",
                  wide: true,
                  cell: (key) => (key.expiresAt ? day(key.expiresAt) : "Never"),
                },
                { header: "State", cell: (key) => <Status value={key.state} /> },
                {
                  header: "",
                  cell: (key) =>
                    key.state === "ACTIVE" && (
                      <Button
                        small
                        aria-label={`Revoke ${key.name}`}
                        onClick={() => setEnding(key)}
                      >
                        Revoke
                      </Button>
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {creating && <NewKey onMade={setSecret} onClose={() => setCreating(false)} />}
      {secret && (
        <Secret
          title="Your new key"
          description="Copy it now. It is not shown again."
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
      {ending && (
        <FormDialog
          title={`Revoke ${ending.name}?`}
          description="Whatever uses this key stops working at once."
          submit="Revoke"
          danger
          action={revoke}
          onClose={() => setEnding(undefined)}
          onSubmit={() => revoke.run({ id: ending.id })}
        />
      )}
    </>
  );
}

function scopeOf({ permissions, resource }: Key) {
  const allowed =
    permissions?.map((each) => PERMISSIONS[each]).join(", ") ?? "All that the member may";
  return resource ? `${allowed} (only ${resource.name})` : allowed;
}
