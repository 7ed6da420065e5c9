import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import type { ActionState } from "@/api";
import { Button, IconButton } from "./Button";
import { Form, type Values } from "./Form";

export type DialogProps = {
  title: string;
  description?: ReactNode;
  /** `side` is a sheet at the right edge, for detail on demand. */
  size?: "normal" | "wide" | "side";
  onClose: () => void;
  children?: ReactNode;
};

/** Open for as long as it is rendered. Focus then returns to where it was. */
export function Dialog({ title, description, size = "normal", onClose, children }: DialogProps) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Radix's own overlay adds a style element, which the content security policy forbids. */}
        <div className="backdrop" />
        <Radix.Content
          className={`dialog dialog-${size}`}
          {...(description ? {} : { "aria-describedby": undefined })}
          onOpenAutoFocus={focusFormOrSelf}
          onCloseAutoFocus={() => opener?.focus()}
          onInteractOutside={(event) => size !== "side" && event.preventDefault()}
        >
          <div className="dialog-head">
            <Radix.Title>{title}</Radix.Title>
            {description && <Radix.Description className="muted">{description}</Radix.Description>}
          </div>
          {children}
          <Radix.Close asChild>
            <IconButton icon={X} label="Close" className="dialog-close" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** What is there to be read, or is still loading, would otherwise open on its Close button. */
function focusFormOrSelf(event: Event) {
  const dialog = event.target as HTMLElement;
  if (dialog.querySelector("form, textarea")) return;
  event.preventDefault();
  dialog.focus();
}

type FormDialogProps = DialogProps & {
  action: ActionState;
  submit: string;
  danger?: boolean;
  /** The dialog closes if this resolves to something true, such as the payload of `action.run`. */
  onSubmit: (values: Values) => unknown;
};

/** A form in a dialog. Without fields, it is a confirmation. */
export function FormDialog({
  action,
  submit,
  danger,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps) {
  const close = () => {
    action.reset();
    dialog.onClose();
  };
  return (
    <Dialog {...dialog} onClose={close}>
      <Form action={action} onSubmit={async (values) => (await onSubmit(values)) && close()}>
        {children}
        <div className="row end">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} pending={action.pending}>
            {submit}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
