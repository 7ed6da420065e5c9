import { useState } from "react";
import { graphql, useAction, useLive, useViewer } from "@/api";
import type { Permission, Role } from "@/gql/graphql";
import { Checkbox, FormDialog, Input, Select, type Values } from "@/ui";
import { RoleField } from "./roles";

export const PERMISSIONS: Record<Permission, string> = {
  VIEW: "View",
  RUN: "Run",
  CREATE: "Create",
  EDIT: "Edit",
  PUBLISH: "Publish",
  RUNS_RECORD: "Record runs",
  RUNS_VIEW: "Read conversations",
  ASSISTANT_USE: "Use helpers",
  CONNECTIONS_MANAGE: "Manage connections",
  APPROVALS_DECIDE: "Approve tool calls",
  MEMBERS_MANAGE: "Manage members",
  BUDGETS_MANAGE: "Manage budgets",
  AUDIT_VIEW: "Read the audit log",
  PROMOTIONS_OVERRIDE: "Override guards",
  REPORTS_MANAGE: "Manage reports",
};

const Choices = graphql(`
  query KeyChoices {
    agents(first: 1000) { nodes { id name } }
    members(first: 1000) { nodes { id name isProgram } }
  }
`);

const CreateKey = graphql(`
  mutation KeyCreate($name: String!, $limits: KeyLimitsInput, $program: ID) {
    keyCreate(name: $name, limits: $limits, program: $program) { secret userErrors { code field message } }
  }
`);

const CreateProgram = graphql(`
  mutation ProgramCreate($name: String!, $limits: KeyLimitsInput, $role: Role!) {
    programCreate(name: $name, limits: $limits, role: $role) { secret userErrors { code field message } }
  }
`);

const DAY_MS = 86_400_000;
const LIFETIMES = [
  ...[30, 90, 365].map((days) => ({ value: String(days), label: `In ${days} days` })),
  { value: "", label: "Never" },
];
const NEW_PROGRAM = "new";

export function NewKey({
  onMade,
  onClose,
}: {
  onMade: (secret: string | null) => void;
  onClose: () => void;
}) {
  const { can } = useViewer();
  const { data } = useLive(Choices, {});
  const [holder, setHolder] = useState("");
  const [narrowed, setNarrowed] = useState(false);
  const key = useAction(CreateKey, { inline: true });
  const program = useAction(CreateProgram, { inline: true });
  const programs = data?.members.nodes.filter((each) => each.isProgram) ?? [];
  const holders = [
    { value: "", label: "Me" },
    { value: NEW_PROGRAM, label: "A new program" },
    ...programs.map(optionOf),
  ];
  const agents = [{ value: "", label: "Everything" }, ...(data?.agents.nodes ?? []).map(optionOf)];

  async function create(values: Values) {
    const given = { name: values.text("name"), limits: limitsOf(values) };
    const made = await (holder === NEW_PROGRAM
      ? program.run({ ...given, role: values.text("role") as Role })
      : key.run({ ...given, program: holder || null }));
    if (made) onMade(made.secret);
    return made;
  }

  return (
    <FormDialog
      title="New key"
      submit="Create key"
      action={holder === NEW_PROGRAM ? program : key}
      onClose={onClose}
      onSubmit={create}
    >
      <Input label="Name" name="name" required />
      {can("MEMBERS_MANAGE") && (
        <Select
          label="Acts as"
          hint="A program's key keeps working when you leave."
          options={holders}
          value={holder}
          onChange={(event) => setHolder(event.target.value)}
        />
      )}
      {holder === NEW_PROGRAM && <RoleField />}
      <div className="columns">
        <Select label="Reaches" name="resource" options={agents} />
        <Select label="Expires" name="days" options={LIFETIMES} defaultValue="90" />
      </div>
      <Checkbox
        label="Only some permissions"
        name="narrowed"
        checked={narrowed}
        onChange={(event) => setNarrowed(event.target.checked)}
      />
      {narrowed && (
        <fieldset className="columns tight" aria-label="Permissions">
          {Object.entries(PERMISSIONS).map(([value, label]) => (
            <Checkbox
              key={value}
              label={label}
              name="permission"
              value={value}
              defaultChecked={value === "VIEW"}
            />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}

const optionOf = ({ id, name }: { id: string; name: string }) => ({ value: id, label: name });

function limitsOf({ number, optional, checked, all }: Values) {
  const days = number("days");
  return {
    permissions: checked("narrowed") ? (all("permission") as Permission[]) : null,
    resource: optional("resource"),
    expiresAt: days ? new Date(Date.now() + days * DAY_MS).toISOString() : null,
  };
}
