import { Menu as MenuIcon, Settings, WifiOff, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState } from "react";
import { Link, NavLink, Outlet, ScrollRestoration, useNavigation, useParams } from "react-router";
import { useViewer } from "@/api";
import { online } from "@/api/client";
import { Bell } from "@/features/notifications/Bell";
import { IconButton } from "@/ui";
import { AccountMenu } from "./AccountMenu";
import { features } from "./features";
import logo from "./logo.svg";

const GROUPS = ["Work", "Quality", "Library"] as const;
const items = features.flatMap((each) => each.nav ?? []).sort((a, b) => a.order - b.order);

export function Shell() {
  const navigation = useNavigation();
  // A page about another object starts afresh, without the last one's data or unsaved edits.
  const object = Object.values(useParams())[0];
  return (
    <div className="shell">
      <a className="skip" href="#main">
        Skip to content
      </a>
      <header className="shell-bar">
        <Drawer />
        <Link to="/" className="brand">
          <img src={logo} alt="" /> Redraft
        </Link>
        <Bell />
      </header>
      <div className="shell-side">
        <Navigation />
      </div>
      <main id="main" tabIndex={-1} aria-busy={navigation.state === "loading"}>
        <Offline />
        <Outlet key={object} />
      </main>
      <ScrollRestoration />
    </div>
  );
}

function Navigation({ onGo }: { onGo?: () => void }) {
  const { can } = useViewer();
  const shown = items.filter((item) => !item.needs || can(item.needs));
  return (
    <nav aria-label="Main" className="nav">
      {GROUPS.map((group) => {
        const links = shown.filter((item) => item.group === group);
        return (
          <div key={group}>
            {group !== "Work" && links.length > 0 && <p className="nav-group">{group}</p>}
            {links.map(({ to, label, icon: Icon }) => (
              <NavLink key={to} to={to} onClick={onGo}>
                <Icon /> {label}
              </NavLink>
            ))}
          </div>
        );
      })}
      <div className="nav-foot">
        <NavLink to="/settings" onClick={onGo}>
          <Settings /> Settings
        </NavLink>
        <AccountMenu />
      </div>
    </nav>
  );
}

function Drawer() {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <IconButton icon={MenuIcon} label="Open the menu" className="only-narrow" />
      </Dialog.Trigger>
      <Dialog.Portal>
        <div className="backdrop" />
        <Dialog.Content className="drawer" aria-describedby={undefined}>
          <div className="row between">
            <Dialog.Title className="brand">
              <img src={logo} alt="" /> Redraft
            </Dialog.Title>
            <Dialog.Close asChild>
              <IconButton icon={X} label="Close the menu" />
            </Dialog.Close>
          </div>
          <Navigation onGo={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Offline() {
  const connected = online.useValue();
  return (
    <div role="status" className="offline">
      {!connected && (
        <span className="badge warn">
          <WifiOff /> Offline. Reconnecting…
        </span>
      )}
    </div>
  );
}
