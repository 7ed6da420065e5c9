import {
  Bell,
  Building2,
  CircleUser,
  Cpu,
  KeyRound,
  Lock,
  Plug,
  ScrollText,
  ShieldCheck,
  Users,
  Wallet,
  Webhook,
} from "lucide-react";
import { Outlet, useLocation } from "react-router";
import { useViewer } from "@/api";
import type { Permission } from "@/gql/graphql";
import { Empty, Page, type Tab, Tabs } from "@/ui";

import "./settings.css";

const TABS: (Tab & { needs?: Permission })[] = [
  { to: "/settings/account", label: "Account", icon: CircleUser },
  { to: "/settings/notifications", label: "Notifications", icon: Bell },
  { to: "/settings/organisation", label: "Organisation", icon: Building2 },
  { to: "/settings/members", label: "Members", icon: Users },
  { to: "/settings/keys", label: "Keys", icon: KeyRound },
  { to: "/settings/models", label: "Models", icon: Cpu, needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/connections", label: "Connections", icon: Plug, needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/webhooks", label: "Webhooks", icon: Webhook, needs: "CONNECTIONS_MANAGE" },
  { to: "/settings/budgets", label: "Budgets", icon: Wallet, needs: "BUDGETS_MANAGE" },
  { to: "/settings/privacy", label: "Privacy", icon: ShieldCheck, needs: "MEMBERS_MANAGE" },
  { to: "/settings/audit", label: "Audit log", icon: ScrollText, needs: "AUDIT_VIEW" },
];

export default function Settings() {
  const { can } = useViewer();
  const { pathname } = useLocation();
  const tabs = TABS.filter(({ needs }) => !needs || can(needs));
  const closed = TABS.some((tab) => tab.to === pathname && !tabs.includes(tab));
  return (
    <Page title="Settings">
      <div className="settings">
        <Tabs label="Sections of Settings" tabs={tabs} />
        <div className="stack loose">
          {closed ? (
            <Empty icon={Lock} title="Your role does not include this">
              An admin of your organisation can help.
            </Empty>
          ) : (
            <Outlet />
          )}
        </div>
      </div>
    </Page>
  );
}
