import { Plus, X } from "lucide-react";
import { useState } from "react";
import {
  AmountInput,
  Button,
  Checkbox,
  IconButton,
  JsonField,
  jsonOf,
  Menu,
  MenuItem,
  Textarea,
  type Values,
} from "@/ui";
import { CHECK_TYPES, type Check, type Setting } from "./checks";

/** Edits a list of checks inside a `Form`. Read it with `checksOf`. */
export function ChecksField({ checks }: { checks: readonly unknown[] }) {
  const [rows, setRows] = useState(checks.map((check, key) => ({ key, check: check as Check })));
  const add = (type: string) =>
    setRows((last) => [...last, { key: (last.at(-1)?.key ?? -1) + 1, check: { type } }]);
  return (
    <div className="stack tight">
      {rows.map(({ key, check }) => (
        <CheckRow
          key={key}
          prefix={`check-${key}`}
          check={check}
          onRemove={() => setRows(rows.filter((row) => row.key !== key))}
        />
      ))}
      <div>
        <Menu
          trigger={
            <Button small icon={Plus}>
              Add check
            </Button>
          }
        >
          {Object.entries(CHECK_TYPES).map(([type, { label }]) => (
            <MenuItem key={type} onSelect={() => add(type)}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </div>
    </div>
  );
}

function CheckRow({
  prefix,
  check,
  onRemove,
}: {
  prefix: string;
  check: Check;
  onRemove: () => void;
}) {
  const { label = check.type, settings = [] } = CHECK_TYPES[check.type] ?? {};
  const fields = (...kinds: Setting["kind"][]) =>
    settings
      .filter(({ kind }) => kinds.includes(kind))
      .map((setting) => (
        <SettingField
          key={setting.name}
          {...setting}
          name={`${prefix}-${setting.name}`}
          value={check[setting.name]}
        />
      ));
  return (
    <fieldset className="datasets-check stack tight" aria-label={label}>
      <input type="hidden" name="check" value={`${prefix} ${check.type}`} />
      <div className="row between">
        <span className="strong">{label}</span>
        <IconButton small icon={X} label="Remove this check" onClick={onRemove} />
      </div>
      <div className="columns">{fields("text", "number")}</div>
      {fields("long", "json")}
      <div className="columns">
        <Checkbox
          name={`${prefix}-optional`}
          label="Only ask for a review if it fails"
          defaultChecked={check.optional}
        />
        {fields("flag")}
      </div>
    </fieldset>
  );
}

function SettingField({ kind, value, ...field }: Setting & { value: unknown }) {
  const text = String(value ?? "");
  if (kind === "flag") return <Checkbox {...field} defaultChecked={!!value} />;
  if (kind === "json") return <JsonField {...field} value={value} />;
  if (kind === "number") return <AmountInput {...field} defaultValue={text} />;
  return <Textarea {...field} rows={kind === "long" ? 2 : 1} defaultValue={text} />;
}

export function checksOf(values: Values) {
  const read = {
    text: values.text,
    long: values.text,
    number: values.number,
    flag: values.checked,
    json: (name: string) => jsonOf(values, name),
  };
  return values.all("check").map((entry) => {
    const [prefix, type = ""] = entry.split(" ");
    const given = (CHECK_TYPES[type]?.settings ?? []).map(({ name, kind }) => [
      name,
      read[kind](`${prefix}-${name}`),
    ]);
    return {
      type,
      optional: values.checked(`${prefix}-optional`),
      ...Object.fromEntries(given.filter(([, value]) => value !== null)),
    };
  });
}
