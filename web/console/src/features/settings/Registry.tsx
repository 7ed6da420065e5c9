import { type LucideIcon, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Document, useAction, useLive } from "@/api";
import {
  Button,
  Card,
  type Column,
  type Connection,
  Empty,
  FormDialog,
  IconButton,
  Input,
  Loaded,
  PagedTable,
  type Paging,
  useDeleting,
  usePaging,
  type Values,
} from "@/ui";

type Named = { name: string };
type Props<Row, Saved, Given, Removed> = {
  title: string;
  description: string;
  /** Such as "model". */
  noun: string;
  icon: LucideIcon;
  /** A query for the connection, under the alias `entries`. */
  list: Document<{ entries: Connection<Row> }, Paging["variables"]>;
  columns: Column<Row>[];
  /** The form's fields after the name. A new entry is empty. */
  fields: (entry: Partial<Row>, refused: boolean) => ReactNode;
  saving: Document<Saved, Given>;
  variablesOf: (name: string, values: Values) => NoInfer<Given>;
  /** The mutation that deletes an entry. */
  removal: Document<Removed, Named>;
};

/** Things that agents use by name, and that are saved under it: models, MCP servers and endpoints. */
export function Registry<Row extends Named, Saved, Given, Removed>({
  title,
  description,
  noun,
  icon,
  list,
  columns,
  fields,
  saving,
  variablesOf,
  removal,
}: Props<Row, Saved, Given, Removed>) {
  const paging = usePaging(null, 100);
  const live = useLive(list, paging.variables);
  const save = useAction(saving, { done: `The ${noun} is saved`, inline: true });
  const [editing, setEditing] = useState<Partial<Row>>();
  const actions: Column<Row> = {
    header: "",
    cell: (row) => <Actions name={row.name} removal={removal} onEdit={() => setEditing(row)} />,
  };
  return (
    <Card
      flush
      title={title}
      description={description}
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          Add {noun}
        </Button>
      }
    >
      <Loaded live={live}>
        {({ entries }) => (
          <PagedTable
            label={title}
            paging={paging}
            of={entries}
            rowKey={(row) => row.name}
            empty={<Empty icon={icon} title={`No ${noun}s yet`} />}
            columns={[...columns, actions]}
          />
        )}
      </Loaded>
      {editing && (
        <FormDialog
          title={editing.name ? `Edit ${editing.name}` : `New ${noun}`}
          submit="Save"
          action={save}
          onClose={() => setEditing(undefined)}
          onSubmit={(values) => save.run(variablesOf(editing.name ?? values.text("name"), values))}
        >
          {!editing.name && <NameField taken={live.data?.entries.nodes ?? []} />}
          {fields(editing, save.errors.length > 0)}
        </FormDialog>
      )}
    </Card>
  );
}

type ActionsProps<Removed> = Named & { removal: Document<Removed, Named>; onEdit: () => void };

function Actions<Removed>({ name, removal, onEdit }: ActionsProps<Removed>) {
  const { ask, dialog } = useDeleting({
    name,
    consequence: "Any key that is stored for it goes too. Nothing may still use it.",
    mutation: removal,
    variables: { name },
  });
  return (
    <>
      <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={ask} />
      {dialog}
    </>
  );
}

/** Saving under a name replaces what has it, so a new entry must not take one that is in use. */
function NameField({ taken }: { taken: readonly Named[] }) {
  const check = (field: HTMLInputElement) =>
    field.setCustomValidity(
      taken.some(({ name }) => name === field.value.trim()) ? "This name is in use." : "",
    );
  return (
    <Input
      label="Name"
      name="name"
      hint="What agents call it."
      required
      onChange={(event) => check(event.target)}
    />
  );
}

export function NameAndAddress({ name, url }: Named & { url: string }) {
  return (
    <>
      <p className="strong">{name}</p>
      <p className="muted small prewrap">{url}</p>
    </>
  );
}
