import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, IconButton, Input, Textarea } from "@/ui";

type Control<Value> = {
  label: string;
  hint?: ReactNode;
  value: Value | null | undefined;
  onChange: (value: Value) => void;
};

export const optionsOf = (names: string[]) =>
  [...new Set(names)].map((name) => ({ value: name, label: name }));

export const namesOf = ({ nodes }: { nodes: { name: string }[] }) => nodes.map((each) => each.name);

/** An empty field is null, which stands for the default. */
export function NumberField({
  value,
  onChange,
  step = 1,
  ...field
}: Control<number | null> & { step?: number | "any" }) {
  return (
    <Input
      {...field}
      type="number"
      min={0}
      step={step}
      placeholder="Default"
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value === "" ? null : target.valueAsNumber)}
    />
  );
}

export function TextField({ value, onChange, ...field }: Control<string | null>) {
  return (
    <Input
      {...field}
      placeholder="Default"
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value || null)}
    />
  );
}

/** A checkbox that shows `byDefault` until it has a value. */
export const switchField =
  (byDefault: boolean) =>
  ({ value, onChange, ...field }: Control<boolean>) => (
    <Checkbox
      {...field}
      checked={value ?? byDefault}
      onChange={({ target }) => onChange(target.checked)}
    />
  );

/** Shows the text as it is typed while it has the focus, and the value otherwise. */
export function LinesField({ value, onChange, ...field }: Control<string[]>) {
  const [typed, setTyped] = useState<string>();
  function type(text: string) {
    setTyped(text);
    onChange(text.split("\n").filter((line) => line.trim()));
  }
  return (
    <Textarea
      {...field}
      mono
      rows={2}
      value={typed ?? value?.join("\n") ?? ""}
      onChange={(event) => type(event.target.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}

/** Text that is no JSON object stays in the field, and keeps the form from being sent. */
export function ObjectField({ value, onChange, hint, label }: Control<unknown>) {
  const [typed, setTyped] = useState<string>();
  const problem = (text?: string) =>
    text === undefined || objectIn(text) ? "" : "This is not a JSON object.";
  return (
    <Textarea
      mono
      rows={2}
      label={label}
      hint={problem(typed) || hint}
      value={typed ?? JSON.stringify(value ?? {}, null, 2)}
      onBlur={() => problem(typed) || setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        target.setCustomValidity(problem(target.value));
        if (!problem(target.value)) onChange(objectIn(target.value));
      }}
    />
  );
}

function objectIn(text: string) {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? value : null;
  } catch {
    return null;
  }
}

export const toggled = (names: string[], name: string, on: boolean) =>
  on ? [...names, name] : names.filter((each) => each !== name);

/** Names to tick. One that is bound shows even if the viewer may not see it. */
export function Choices({
  label,
  hint,
  value,
  onChange,
  names,
}: Control<string[]> & { names: string[] }) {
  const chosen = value ?? [];
  const all = [...new Set([...names, ...chosen])];
  return (
    <fieldset>
      <legend>{label}</legend>
      <div className="agent-choices stack tight">
        {all.map((name) => (
          <Checkbox
            key={name}
            label={name}
            checked={chosen.includes(name)}
            onChange={({ target }) => onChange(toggled(chosen, name, target.checked))}
          />
        ))}
        {!all.length && <p className="muted small">{hint}</p>}
      </div>
    </fieldset>
  );
}

type EntriesProps<Entry> = Control<Entry[]> & {
  /** What adding gives. Without it, there is nothing to add. */
  fresh: Entry | null;
  children: (entry: Entry, update: (change: Partial<Entry>) => void) => ReactNode;
};

export function Entries<Entry extends { name: string }>({
  label,
  value,
  onChange,
  fresh,
  children,
}: EntriesProps<Entry>) {
  const entries = value ?? [];
  return (
    <>
      {entries.map((entry, index) => (
        <div key={index} className="agent-entry row top nowrap">
          <div className="stack tight grow">
            {children(entry, (change) => onChange(entries.with(index, { ...entry, ...change })))}
          </div>
          <IconButton
            small
            icon={Trash2}
            label={`Remove ${entry.name || label}`}
            onClick={() => onChange(entries.toSpliced(index, 1))}
          />
        </div>
      ))}
      {fresh && (
        <div>
          <Button small icon={Plus} onClick={() => onChange([...entries, fresh])}>
            Add {label}
          </Button>
        </div>
      )}
    </>
  );
}
