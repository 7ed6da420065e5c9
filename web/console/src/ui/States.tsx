import { CloudAlert, Inbox, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Live, Problem } from "@/api";
import { Notice } from "./Badge";
import { Button, LinkButton } from "./Button";

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

type EmptyProps = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function Empty({ icon: Icon = Inbox, title, action, children }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <p className="strong">{title}</p>
      {children && <div className="muted">{children}</div>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function NotFound({ what }: { what: string }) {
  return (
    <Empty
      icon={SearchX}
      title={`There is no such ${what}`}
      action={<LinkButton to="/">Go to the dashboard</LinkButton>}
    >
      <title>Not found · Redraft</title>
      It may have been deleted, or not be shared with you.
    </Empty>
  );
}

export function Failed({ problem, retry }: { problem: Problem; retry: () => void }) {
  return (
    <div role="alert">
      <Empty
        icon={CloudAlert}
        title="This could not be loaded"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {problem.message}
      </Empty>
    </div>
  );
}

// A field that the API refuses is null, and its page says what that means there.
const REFUSALS = [
  "NOT_FOUND",
  "FORBIDDEN",
  "INVALID",
  "CONFLICT",
  "TOO_FEW_QUESTIONS",
  "OVER_BUDGET",
];

/** The loading and error states of a live query, and then its data. */
export function Loaded<Data>({
  live,
  children,
}: {
  live: Live<Data>;
  /** Without them, it shows only that the answer is missing, and why. */
  children?: (data: Data) => ReactNode;
}) {
  const { data, error, reload } = live;
  if (!data) return error ? <Failed problem={error} retry={reload} /> : <Loading />;
  return (
    <>
      {error && !REFUSALS.includes(error.code) && <Notice tone="bad">{error.message}</Notice>}
      {children?.(data)}
    </>
  );
}
