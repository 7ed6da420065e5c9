import { graphql, useAction, useLive } from "@/api";
import type { NotificationChannel, PreferencesQuery } from "@/gql/graphql";
import { Card, Checkbox, Loaded, Table } from "@/ui";

const Chosen = graphql(`
  query Preferences { sendsMail notificationPreferences { kind label inApp email } }
`);

const Choose = graphql(`
  mutation PreferenceSet($kind: NotificationKind!, $channel: NotificationChannel!, $enabled: Boolean!) {
    notificationPreferenceSet(kind: $kind, channel: $channel, enabled: $enabled) { userErrors { code field message } }
  }
`);

type Preference = PreferencesQuery["notificationPreferences"][number];

export default function Preferences() {
  const live = useLive(Chosen, {});
  const choose = useAction(Choose);
  const column = (header: string, channel: NotificationChannel, field: "inApp" | "email") => ({
    header,
    cell: (row: Preference) => (
      <Checkbox
        hideLabel
        label={`${row.label}: ${header}`}
        checked={row[field]}
        onChange={(event) => choose.run({ kind: row.kind, channel, enabled: event.target.checked })}
      />
    ),
  });
  return (
    <div className="measure">
      <Loaded live={live}>
        {({ sendsMail, notificationPreferences }) => (
          <Card
            title="What you are told"
            description={!sendsMail && "This server is not set up to send email."}
            flush
          >
            <Table
              label="Notifications"
              rows={notificationPreferences}
              columns={[
                { header: "When", cell: (row) => row.label },
                column("In the console", "IN_APP", "inApp"),
                sendsMail && column("By email", "EMAIL", "email"),
              ]}
            />
          </Card>
        )}
      </Loaded>
    </div>
  );
}
