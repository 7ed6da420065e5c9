import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { type Document, useAction } from "@/api";
import { FormDialog } from "./Dialog";
import { MenuItem } from "./Menu";

type Props<Data, Variables> = {
  name: string;
  /** What else goes, or stops working. */
  consequence: string;
  mutation: Document<Data, Variables>;
  variables: NoInfer<Variables>;
  /** Where to go afterwards, if the page was about what is deleted: an address, or an action. */
  leave?: string | (() => void);
};

/** Deleting after a confirmation. Render `dialog`, and either `item` in a menu or a button with `ask`. */
export function useDeleting<Data, Variables>({
  name,
  consequence,
  mutation,
  variables,
  leave,
}: Props<Data, Variables>) {
  const navigate = useNavigate();
  const [asking, setAsking] = useState(false);
  const remove = useAction(mutation, { inline: true, leaving: !!leave, done: `Deleted ${name}` });
  const ask = () => setAsking(true);

  async function confirm() {
    const deleted = await remove.run(variables);
    if (deleted && leave) typeof leave === "string" ? navigate(leave) : leave();
    return deleted;
  }

  const item = (
    <MenuItem danger icon={Trash2} onSelect={ask}>
      Delete
    </MenuItem>
  );
  const dialog: ReactNode = asking && (
    <FormDialog
      danger
      title={`Delete ${name}?`}
      description={consequence}
      submit="Delete"
      action={remove}
      onSubmit={confirm}
      onClose={() => setAsking(false)}
    />
  );
  return { ask, item, dialog };
}
