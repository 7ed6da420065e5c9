import { ScrollText } from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import type { LinkedFragment } from "@/gql/graphql";
import { dayAndTime, words } from "@/lib/format";
import { addressOf, nameOf } from "@/lib/nodes";
import { Card, Empty, Input, Loaded, Pager, Select, Table, usePaging, useParam } from "@/ui";

const Log = graphql(`
  query Audit($filter: AuditFilterInput, $first: Int, $after: String) {
    members(first: 1000) { nodes { id name } }
    auditLog(filter: $filter, first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id action detail throughArchitect createdAt actor { name } key { name } subject { ...Linked } }
    }
  }
`);

const AREAS =
  `agent approval architect budget cases context_file dataset document endpoint environment invitation
  key knowledge_base knowledge_draft mcp_server member model organisation person project proposal reports
  retention session skill suggestion suite topic webhook writing`.split(/\s+/);

/** A time on a day where the viewer is, or undefined unless `date` is one. */
function moment(date: string, time: string) {
  return new Date(`${date}T${time}`).toJSON() ?? undefined;
}

export default function Audit() {
  const [action, setAction] = useParam("action");
  const [member, setMember] = useParam("member");
  const [from, setFrom] = useParam("from");
  const [until, setUntil] = useParam("until");
  const filter = {
    action: action || undefined,
    member: member || undefined,
    since: moment(from, "00:00"),
    until: moment(until, "23:59:59.999"),
  };
  const paging = usePaging(filter);
  const live = useLive(Log, { filter, ...paging.variables });
  const members =
    live.data?.members.nodes.map(({ id, name }) => ({ value: id, label: name })) ?? [];
  return (
    <>
      <div className="filters">
        <Select
          label="About"
          options={[
            { value: "", label: "Anything" },
            ...AREAS.map((value) => ({ value, label: words(value) })),
          ]}
          value={action}
          onChange={(event) => setAction(event.target.value)}
        />
        <Select
          label="By"
          options={[{ value: "", label: "Anyone" }, ...members]}
          value={member}
          onChange={(event) => setMember(event.target.value)}
        />
        <Input
          label="From"
          type="date"
          defaultValue={from}
          onChange={(event) => setFrom(event.target.value)}
        />
        <Input
          label="Until"
          type="date"
          defaultValue={until}
          onChange={(event) => setUntil(event.target.value)}
        />
      </div>
      <Card flush>
        <Loaded live={live}>
          {({ auditLog }) => (
            <>
              <Table
                label="Audit log"
                rows={auditLog?.nodes ?? []}
                empty={<Empty icon={ScrollText} title="No entries match" />}
                columns={[
                  {
                    header: "What",
                    cell: (entry) => (
                      <>
                        <p>
                          <span className="strong">{words(entry.action)}</span>{" "}
                          <Subject node={entry.subject} />
                        </p>
                        <p className="muted small prewrap">{entry.detail}</p>
                        <p className="muted small only-narrow">{dayAndTime(entry.createdAt)}</p>
                      </>
                    ),
                  },
                  {
                    header: "Who",
                    cell: (entry) => (
                      <>
                        {entry.actor.name}
                        {entry.throughArchitect && (
                          <p className="muted small">through the Architect</p>
                        )}
                        {entry.key && <p className="muted small">with the key {entry.key.name}</p>}
                      </>
                    ),
                  },
                  {
                    header: "When",
                    wide: true,
                    cell: (entry) => <span className="muted">{dayAndTime(entry.createdAt)}</span>,
                  },
                ]}
              />
              {auditLog && <Pager paging={paging} of={auditLog} />}
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function Subject({ node }: { node: LinkedFragment | null }) {
  const address = addressOf(node);
  return address ? <Link to={address}>{nameOf(node) ?? "Open"}</Link> : nameOf(node);
}
