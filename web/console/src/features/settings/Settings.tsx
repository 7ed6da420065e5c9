import { Lock } from "lucide-react";
import { Outlet, useLocation } from "react-router";
import { useViewer } from "@/api";
import type { Permission } from "@/gql/graphql";
import { Empty, Page, type Tab } from "@/ui";

const TABS: (Tab & { needs?: Permission })[] = [
  { to: "/settings/account", label: "Account" },
  { to: "/settings/notifications", label: "Notifications" },
  { to: "/settings/organisation", label: "Organisation" },
  { to: "/settings/members", label: "Members" },
  { to: "/settings/keys", label: "Keys" },
  { to: "/settings/models", label: "Models", needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/connections", label: "Connections", needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/webhooks", label: "Webhooks", needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/budgets", label: "Budgets", needs: "BUDGETS_MANAGE" },
  { to: "/settings/privacy", label: "Privacy", needs: "MEMBERS_MANAGE" },
  { to: "/settings/audit", label: "Audit log", needs: "AUDIT_VIEW" },
];

export default function Settings() {
  const { can } = useViewer();
  const { pathname } = useLocation();
  const tabs = TABS.filter(({ needs }) => !needs || can(needs));
  const closed = TABS.some((tab) => tab.to === pathname && !tabs.includes(tab));
  return (
    <Page title="Settings" tabs={tabs}>
      {closed ? (
        <Empty icon={Lock} title="Your role does not include this">
          An admin of your organisation can help.
        </Empty>
      ) : (
        <Outlet />
      )}
    </Page>
  );
}
