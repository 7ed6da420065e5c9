import type { ReactNode } from "react";
import { Select } from "./Fields";
import { useParam } from "./Page";
import "./filter.css";

/** A choice that is kept in the address. The first option is the default. */
export function Filter({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: (readonly [string, string])[];
}) {
  const [value, set] = useParam(name, options[0]?.[0]);
  return (
    <Select
      label={label}
      hideLabel
      value={value}
      onChange={(event) => set(event.target.value)}
      options={options.map(([value, label]) => ({ value, label }))}
    />
  );
}

export function Filters({ children }: { children: ReactNode }) {
  return <div className="row filter-bar">{children}</div>;
}
