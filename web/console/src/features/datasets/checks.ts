/** A check as the API gives and takes it. */
export type Check = { type: string; optional?: boolean } & Record<string, unknown>;

export type Setting = {
  name: string;
  label: string;
  kind: "text" | "long" | "number" | "flag" | "json";
};

const VALUE: Setting[] = [
  { name: "value", label: "Text", kind: "text" },
  { name: "case_sensitive", label: "Letter case counts", kind: "flag" },
];

export const CHECK_TYPES: Record<string, { label: string; settings: Setting[] }> = {
  contains: { label: "Contains", settings: VALUE },
  not_contains: { label: "Does not contain", settings: VALUE },
  equals: { label: "Equals", settings: VALUE },
  criterion: {
    label: "Criterion for the judge",
    settings: [
      { name: "name", label: "Name", kind: "text" },
      { name: "min_score", label: "Lowest score, 1 to 5 (or empty for yes or no)", kind: "number" },
      { name: "description", label: "What must be true of the answer", kind: "long" },
    ],
  },
  regex: {
    label: "Matches a pattern",
    settings: [{ name: "pattern", label: "Pattern", kind: "text" }],
  },
  json_schema: { label: "Is JSON", settings: [{ name: "schema", label: "Schema", kind: "json" }] },
  length: {
    label: "Length",
    settings: [
      { name: "min", label: "Fewest characters", kind: "number" },
      { name: "max", label: "Most characters", kind: "number" },
    ],
  },
  cost: {
    label: "Cost",
    settings: [{ name: "max_usd", label: "At most, in USD", kind: "number" }],
  },
  latency: {
    label: "Time",
    settings: [{ name: "max_ms", label: "At most, in ms", kind: "number" }],
  },
  retrieval: {
    label: "Search quality",
    settings: [
      { name: "min_recall", label: "Lowest recall, 0 to 1", kind: "number" },
      { name: "max_rank", label: "Worst rank", kind: "number" },
    ],
  },
};

/** A check's title, and what it demands. */
export function describe(check: Check): [string, string] {
  const { label = check.type, settings = [] } = CHECK_TYPES[check.type] ?? {};
  const title = check.type === "criterion" ? `Judge: ${check.name}` : label;
  const parts = settings.flatMap(({ name, label, kind }) => {
    const value = check[name];
    if (value == null || value === false || name === "name") return [];
    if (kind === "number") return `${label.split(" (")[0]}: ${value}`;
    return kind === "flag" ? label : kind === "json" ? JSON.stringify(value) : String(value);
  });
  return [check.optional ? `${title} (optional)` : title, parts.join(" · ")];
}
