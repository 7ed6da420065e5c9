import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleX,
  Clock,
  Equal,
  Hand,
  Info,
  LoaderCircle,
  type LucideIcon,
  TrendingDown,
  TrendingUp,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { words } from "@/lib/format";

export type Tone = "neutral" | "good" | "bad" | "warn" | "info";

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  good: CircleCheck,
  bad: CircleX,
  warn: TriangleAlert,
  info: Info,
};

type BadgeProps = { tone?: Tone; icon?: LucideIcon; title?: string; children: ReactNode };

/** A coloured badge always has an icon, so that colour is never the only sign. */
export function Badge({ tone = "neutral", icon, title, children }: BadgeProps) {
  const Icon = icon ?? (tone === "neutral" ? undefined : TONE_ICONS[tone]);
  return (
    <span className={`badge ${tone}`} title={title}>
      {Icon && <Icon className={Icon === LoaderCircle ? "spin" : undefined} />}
      {children}
    </span>
  );
}

const LOOKS: [Tone, LucideIcon, string][] = [
  [
    "good",
    CircleCheck,
    "COMPLETED COMPLETE PASSED PASS ACCEPTED EDITED PUBLISHED APPROVED ACTIVE TESTED READY CONFIRMED SETTLED EXECUTED DELIVERED",
  ],
  ["good", TrendingUp, "BETTER CONFIRMED_FIX"],
  ["bad", TrendingDown, "WORSE CONFIRMED_REGRESSION"],
  ["bad", CircleX, "FAILED FAIL ERROR DENIED INVALID GIVEN_UP"],
  [
    "warn",
    TriangleAlert,
    "MIXED STALE OUT_OF_DATE BUDGET_EXCEEDED GUARDRAIL_BLOCKED INCOMPLETE PASS_REVIEW UNCONFIRMED_REGRESSION",
  ],
  ["warn", CirclePause, "PAUSED STOPPED"],
  ["info", Hand, "WAITING OPEN PROPOSED AWAITING_APPROVAL AWAITING_TOOL_RESULTS"],
  ["info", LoaderCircle, "RUNNING"],
  ["neutral", Clock, "QUEUED PENDING EXPIRED"],
  ["neutral", Equal, "NO_DIFFERENCE"],
  ["neutral", CircleHelp, "INCONCLUSIVE UNDECIDED UNGRADED"],
  ["neutral", Ban, "CANCELLED DISCARDED DISMISSED REVOKED REJECTED WITHDRAWN DECLINED"],
];

/** Any status, state or verdict of the API, which looks the same wherever it is shown. */
export function Status({ value, children }: { value: string; children?: ReactNode }) {
  const [tone, icon] = LOOKS.find((look) => look[2].split(" ").includes(value)) ?? [
    "neutral",
    CircleDashed,
  ];
  return (
    <Badge tone={tone} icon={icon}>
      {children ?? (value === "NO_DIFFERENCE" ? "Not proven" : words(value))}
    </Badge>
  );
}

type NoticeProps = { tone?: Tone; title?: ReactNode; action?: ReactNode; children?: ReactNode };

export function Notice({ tone = "info", title, action, children }: NoticeProps) {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">
        {title && <p className="strong">{title}</p>}
        {children}
      </div>
      {action}
    </div>
  );
}

export function Avatar({ name }: { name: string }) {
  const initials = name.split(/\s+/, 2).map((word) => [...word][0]);
  return (
    <span className="avatar" aria-hidden>
      {initials}
    </span>
  );
}
