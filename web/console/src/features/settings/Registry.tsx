import { type LucideIcon, Pencil, Plus } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { ActionState, Live } from "@/api";
import {
  Button,
  Card,
  type Column,
  Empty,
  FormDialog,
  IconButton,
  Input,
  Loaded,
  PagedTable,
  type Paging,
  type Values,
} from "@/ui";

type Named = { name: string };
type Props<Row> = {
  title: string;
  description: string;
  /** Such as "model". */
  noun: string;
  icon: LucideIcon;
  /** Its data is the connection, under the alias `entries`. */
  live: Live<{ entries: ComponentProps<typeof PagedTable<Row>>["of"] }>;
  paging: Paging;
  columns: Column<Row>[];
  /** The form's fields after the name. A new entry is empty. */
  fields: (entry: Partial<Row>) => ReactNode;
  action: ActionState;
  onSave: (name: string, values: Values) => unknown;
};

/** Things that agents use by name, and that are saved under it: models, MCP servers and endpoints. */
export function Registry<Row extends Named>({
  title,
  description,
  noun,
  icon,
  live,
  paging,
  columns,
  fields,
  action,
  onSave,
}: Props<Row>) {
  const [editing, setEditing] = useState<Partial<Row>>();
  const actions: Column<Row> = {
    header: "",
    cell: (row) => (
      <IconButton icon={Pencil} label={`Edit ${row.name}`} onClick={() => setEditing(row)} />
    ),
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
          action={action}
          onClose={() => setEditing(undefined)}
          onSubmit={(values) => onSave(editing.name ?? values.text("name"), values)}
        >
          {!editing.name && <NameField taken={live.data?.entries.nodes ?? []} />}
          {fields(editing)}
        </FormDialog>
      )}
    </Card>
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
