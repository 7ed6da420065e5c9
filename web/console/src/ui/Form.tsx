import { createContext, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { ActionState, Problem } from "@/api";
import { Notice } from "./Badge";

/** A form's fields by name. `optional` and `number` are null for an empty field. */
export type Values = ReturnType<typeof valuesOf>;

function valuesOf(form: HTMLFormElement) {
  const data = new FormData(form);
  const text = (name: string) => String(data.get(name) ?? "");
  const optional = (name: string) => text(name).trim() || null;
  return {
    text,
    optional,
    number: (name: string) => (optional(name) === null ? null : Number(text(name))),
    checked: (name: string) => data.has(name),
    all: (name: string) => data.getAll(name).map(String),
    files: (name: string) => data.getAll(name).filter((each) => each instanceof File),
  };
}

export const FormErrors = createContext<readonly Problem[]>([]);

/** The last part of an error's path is the name of the field at fault. */
export const fieldOf = (error: Problem) => error.field?.at(-1);

type FormProps = {
  action?: Pick<ActionState, "errors" | "pending">;
  onSubmit: (values: Values, form: HTMLFormElement) => unknown;
  children: ReactNode;
};

const NONE: readonly Problem[] = [];

/** Shows each of the action's errors at the field that it names, or else at the top. */
export function Form({ action, onSubmit, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const errors = action?.errors ?? NONE;
  const [unplaced, setUnplaced] = useState(NONE);
  useLayoutEffect(() => {
    setUnplaced(errors.filter((error) => !form.current?.elements.namedItem(fieldOf(error) ?? "")));
    form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [errors]);
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!action?.pending) onSubmit(valuesOf(event.currentTarget), event.currentTarget);
      }}
    >
      <Errors errors={unplaced} />
      <FormErrors value={errors}>{children}</FormErrors>
    </form>
  );
}

export function Errors({ errors }: { errors: readonly Problem[] }) {
  return errors.map((error) => (
    <Notice key={error.message} tone="bad">
      {error.message}
    </Notice>
  ));
}
