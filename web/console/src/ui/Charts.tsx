import type { ReactNode } from "react";
import { count, day, percent } from "@/lib/format";
import type { Tone } from "./Badge";
import { Tip } from "./Button";

export type Colour = Tone | "one" | "two" | "three";
type Format = (value: number) => string;

const paint = (colour: Colour) => `var(--chart-${colour})`;
const share = (part: number, whole: number) => `${whole ? Math.min(part / whole, 1) * 100 : 0}%`;

export function Progress({
  value,
  max = 1,
  label,
  colour = "one",
  thick,
}: {
  thick?: boolean;
  value: number;
  max?: number;
  label: string;
  colour?: Colour;
}) {
  return (
    <div
      className={thick ? "bar thick" : "bar"}
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
    >
      <span style={{ width: share(value, max), background: paint(colour) }} />
    </div>
  );
}

type Rate = { passed: number; failed: number; share?: number | null };

/** A pass rate, never without its denominator. */
export function RateBar({ rate, colour }: { rate: Rate; colour?: Colour }) {
  const decided = rate.passed + rate.failed;
  return (
    <div className="rate">
      <span className="strong">{percent(rate.share)}</span>
      <Progress value={rate.passed} max={decided} label="Passed" colour={colour} />
      <span className="muted small">
        {count(rate.passed)}/{count(decided)}
      </span>
    </div>
  );
}

export type Part = { label: string; value: number; colour: Colour };

/** A whole in parts, as one bar with a legend. */
export function SplitBar({ parts, format = count }: { parts: Part[]; format?: Format }) {
  const total = parts.reduce((sum, part) => sum + part.value, 0);
  return (
    <div className="stack tight">
      <div className="bar thick" aria-hidden>
        {parts
          .filter((part) => part.value > 0)
          .map(({ label, value, colour }) => (
            <span key={label} style={{ width: share(value, total), background: paint(colour) }} />
          ))}
      </div>
      <ul className="legend">
        {parts.map(({ label, colour, value }) => (
          <li key={label}>
            <i style={{ background: paint(colour) }} /> {label} <b>{format(value)}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}

type LineChartProps = {
  label: string;
  /** Evenly spaced, unless each has `at`, such as a time. `note` is shown with the value. */
  points: { label: string; value: number; at?: number; note?: string }[];
  /** The top of the scale, which starts at 0. The defaults suit a rate. */
  max?: number;
  format?: Format;
  /** Only the line, to fit a table's row. */
  spark?: boolean;
};

export function LineChart({ label, points, max = 1, format = percent, spark }: LineChartProps) {
  const start = points[0]?.at ?? 0;
  const span = (points.at(-1)?.at ?? points.length - 1) - start;
  const placed = points.map((point, index) => ({
    title: `${point.label}: ${format(point.value)}${point.note ? ` (${point.note})` : ""}`,
    x: span ? (((point.at ?? index) - start) / span) * 100 : 50,
    y: 100 - (point.value / (max || 1)) * 100,
  }));
  const line = placed.map(({ x, y }) => `${x},${y}`).join(" ");
  const described = `${label}. ${placed.map((each) => each.title).join("; ")}`;
  const drawing = (
    <>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        className="plot-line"
        aria-hidden="true"
      >
        {points.length > 1 && <polygon points={`0,100 ${line} 100,100`} />}
        <polyline points={line} />
      </svg>
      {placed.slice(spark ? -1 : 0).map(({ title, x, y }) => (
        <Tip key={x} text={title}>
          <i className="plot-dot" style={{ left: `${x}%`, top: `${y}%` }} />
        </Tip>
      ))}
    </>
  );
  if (spark)
    return (
      <div className="spark" role="img" aria-label={described}>
        {drawing}
      </div>
    );
  return (
    <Plot label={described} ticks={[format(max), format(max / 2), format(0)]} ends={points}>
      {drawing}
    </Plot>
  );
}

/** The points of a `LineChart`, for each day on which answers were graded. */
export const ratePoints = (days: readonly { day: string; rate: Rate }[]) =>
  days.flatMap(({ day: date, rate: { share, passed, failed } }) =>
    share == null
      ? []
      : {
          label: day(date),
          value: share,
          at: Date.parse(date),
          note: `${passed} of ${passed + failed}`,
        },
  );

type PlotProps = { label: string; ticks: string[]; ends: { label: string }[]; children: ReactNode };

function Plot({ label, ticks, ends, children }: PlotProps) {
  return (
    <div className="plot" role="img" aria-label={label}>
      <div className="plot-y">
        {ticks.map((tick, index) => (
          <span key={index}>{tick}</span>
        ))}
      </div>
      <div className="plot-area">{children}</div>
      <div className="plot-x">
        <span>{ends[0]?.label}</span>
        {ends.length > 1 && <span>{ends.at(-1)?.label}</span>}
      </div>
    </div>
  );
}
