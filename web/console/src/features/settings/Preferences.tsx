import { startTransition, useOptimistic } from "react";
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

  const column = (header: string, channel: NotificationChannel, field: "inApp" | "email") => ({
    header,
    cell: (row: Preference) => (
      <Choice
        label={`${row.label}: ${header}`}
        kind={row.kind}
        channel={channel}
        stored={row[field]}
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

type Props = {
  label: string;
  kind: Preference["kind"];
  channel: NotificationChannel;
  stored: boolean;
};

function Choice({ label, kind, channel, stored }: Props) {
  const choose = useAction(Choose);
  const [shown, show] = useOptimistic(stored);
  const toggle = () =>
    startTransition(async () => {
      show(!shown);
      await choose.run({ kind, channel, enabled: !shown });
    });
  return <Checkbox hideLabel label={label} checked={shown} onChange={toggle} />;
}
