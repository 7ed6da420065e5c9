import { useState } from "react";
import { Checkbox, Input, type Values } from "@/ui";

/** A credential that the server keeps and never shows again. */
export function StoredSecret({
  label,
  name,
  stored,
}: {
  label: string;
  name: string;
  stored?: boolean;
}) {
  const [removing, setRemoving] = useState(false);
  const hint = stored
    ? "Leave it empty to keep the stored one. A new address needs it again."
    : "Stored encrypted, and never shown again.";
  return (
    <div className="stack tight">
      <Input
        label={label}
        name={name}
        type="password"
        autoComplete="new-password"
        hint={hint}
        disabled={removing}
      />
      {stored && (
        <Checkbox
          label="Remove the stored one"
          name={`${name}Removed`}
          onChange={(event) => setRemoving(event.target.checked)}
        />
      )}
    </div>
  );
}

/** Undefined keeps what is stored, and an empty text removes it. */
export const secretOf = (values: Values, name: string) =>
  values.checked(`${name}Removed`) ? "" : (values.optional(name) ?? undefined);
