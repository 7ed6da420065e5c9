import { Bell as BellIcon } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { graphql, useLive } from "@/api";
import { LinkButton } from "@/ui";
import { Inbox, MarkAllRead } from "./Inbox";

const Unread = graphql(`query Unread { unreadNotifications }`);

export function Bell() {
  const [open, setOpen] = useState(false);
  const live = useLive(Unread, {}, { when: ({ kind }) => kind.startsWith("notification.") });
  const unread = live.data?.unreadNotifications ?? 0;
  const shown = unread > 9 ? "9+" : unread;
  const close = () => setOpen(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        className="button ghost square bell"
        aria-label={`Notifications, ${shown} unread`}
      >
        <BellIcon />
        {unread > 0 && <span>{shown}</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu popover card"
          aria-label="Notifications"
          align="start"
          sideOffset={6}
          collisionPadding={8}
        >
          <header>
            <h2 className="grow">Notifications</h2>
            {unread > 0 && <MarkAllRead small />}
          </header>
          <div className="card-flush">
            <Inbox latest={6} onOpen={close} />
          </div>
          <footer>
            <LinkButton small variant="ghost" to="/notifications" onClick={close}>
              See all
            </LinkButton>
          </footer>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
