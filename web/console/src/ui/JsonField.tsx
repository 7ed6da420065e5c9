import { Textarea } from "./Fields";
import type { Values } from "./Form";

type Props = { name: string; label: string; hint?: string; value: unknown; placeholder?: string };

const isBlank = (value: unknown) => value == null || JSON.stringify(value).length <= 2;

/** The browser refuses to submit its form until it is empty or JSON. */
export function JsonField({ value, ...field }: Props) {
  return (
    <Textarea
      mono
      rows={2}
      spellCheck={false}
      {...field}
      defaultValue={isBlank(value) ? "" : JSON.stringify(value, null, 2)}
      onChange={({ target }) => target.setCustomValidity(problemWith(target.value))}
      onInvalid={({ currentTarget }) => currentTarget.closest("details")?.setAttribute("open", "")}
    />
  );
}

function problemWith(text: string) {
  try {
    JSON.parse(text.trim() || "null");
    return "";
  } catch (error) {
    return `This is not JSON. ${(error as Error).message}`;
  }
}

export const jsonOf = (values: Values, name: string) => JSON.parse(values.optional(name) ?? "null");
