import { Input } from "@/ui";

type Props = { fixed?: string; taken: string[]; hint: string };

/** Saving under a name replaces what has it, so a new thing must not take one that is in use. */
export function NameField({ fixed, taken, hint }: Props) {
  if (fixed) return <input type="hidden" name="name" value={fixed} />;
  const check = (field: HTMLInputElement) =>
    field.setCustomValidity(taken.includes(field.value.trim()) ? "This name is in use." : "");
  return (
    <Input
      label="Name"
      name="name"
      hint={hint}
      required
      onChange={(event) => check(event.target)}
    />
  );
}
