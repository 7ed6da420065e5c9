import { Settings } from "lucide-react";
import { Card, LinkButton, Page, Segmented, useParam } from "@/ui";
import { Inbox, MarkAllRead } from "./Inbox";

const SHOWN = [
  { value: "all", label: "All" },
  { value: "unread", label: "Unread" },
];

export default function Notifications() {
  const [shown, setShown] = useParam("show", "all");
  const actions = (
    <>
      <MarkAllRead />
      <LinkButton icon={Settings} to="/settings/notifications">
        Preferences
      </LinkButton>
    </>
  );
  return (
    <Page title="Notifications" actions={actions}>
      <Segmented label="Show" options={SHOWN} value={shown} onChange={setShown} />
      <Card flush>
        <Inbox unread={shown === "unread"} />
      </Card>
    </Page>
  );
}
