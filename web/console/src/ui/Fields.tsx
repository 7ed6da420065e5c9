import { Search } from "lucide-react";
import { ToggleGroup } from "radix-ui";
import { type ComponentProps, type ReactNode, use, useId, useRef } from "react";
import { FormErrors, fieldOf } from "./Form";

type Labelled = { label: string; hint?: ReactNode; hideLabel?: boolean };
type Wiring = { id: string; "aria-describedby": string; "aria-invalid": boolean };
export type Option<Value = string> = { value: Value; label: string };

function useField(name: string | undefined, hint: ReactNode) {
  const id = useId();
  const error = use(FormErrors).find((each) => name && fieldOf(each) === name);
  const wiring: Wiring = { id, "aria-describedby": `${id}-note`, "aria-invalid": !!error };
  const note = (
    <p id={`${id}-note`} className={error ? "field-error" : "field-hint"}>
      {error?.message ?? hint}
    </p>
  );
  return { wiring, note };
}

function Field({
  label,
  hint,
  hideLabel,
  name,
  children,
}: Labelled & { name?: string; children: (wiring: Wiring) => ReactNode }) {
  const { wiring, note } = useField(name, hint);
  return (
    <div className="field">
      <label htmlFor={wiring.id} className={hideLabel ? "sr-only" : undefined}>
        {label}
      </label>
      {children(wiring)}
      {note}
    </div>
  );
}

export function Input({ label, hint, hideLabel, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ label, hint, hideLabel }} name={rest.name}>
      {(wiring) => <input className="input" autoComplete="off" {...wiring} {...rest} />}
    </Field>
  );
}

/** A number from zero up, with any decimals: money, seconds or percent. */
export function AmountInput(field: Labelled & ComponentProps<"input">) {
  return <Input type="number" min={0} step="any" {...field} />;
}

export function Textarea({
  label,
  hint,
  hideLabel,
  mono,
  rows = 3,
  ...rest
}: Labelled & ComponentProps<"textarea"> & { mono?: boolean }) {
  return (
    <Field {...{ label, hint, hideLabel }} name={rest.name}>
      {(wiring) => (
        <textarea
          className={mono ? "input mono" : "input"}
          rows={rows}
          style={{ minHeight: `calc(${rows}lh + 14px)` }}
          {...wiring}
          {...rest}
        />
      )}
    </Field>
  );
}

export function Select({
  label,
  hint,
  hideLabel,
  options,
  ...rest
}: Labelled & ComponentProps<"select"> & { options: readonly Option[] }) {
  return (
    <Field {...{ label, hint, hideLabel }} name={rest.name}>
      {(wiring) => (
        <select className="input" {...wiring} {...rest}>
          {options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Also a radio button, with `type="radio"`. */
export function Checkbox({ label, hint, hideLabel, ...rest }: Labelled & ComponentProps<"input">) {
  const { wiring, note } = useField(rest.name, hint);
  return (
    <div className="check">
      <input type="checkbox" {...wiring} {...rest} />
      <label htmlFor={wiring.id} className={hideLabel ? "sr-only" : undefined}>
        {label}
      </label>
      {note}
    </div>
  );
}

type SegmentedProps<Value> = {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
};

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

const TYPING_MS = 250;

/** Calls `onChange` once typing pauses. */
export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  const timer = useRef<number>(undefined);
  const typed = (text: string) => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => onChange(text), TYPING_MS);
  };
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        onChange={(event) => typed(event.target.value)}
      />
    </div>
  );
}
