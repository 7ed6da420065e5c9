import { useState } from "react";
import { useViewer } from "@/api";
import type { Role } from "@/gql/graphql";
import { words } from "@/lib/format";
import { Checkbox, Select } from "@/ui";

const ROLES: Record<Role, string> = {
  OWNER: "Everything, including making other owners.",
  ADMIN: "Everything but changing owners.",
  BUILDER: "Builds, tests and publishes agents, and manages models.",
  OPERATOR: "Runs agents, reads conversations and approves tool calls.",
  MEMBER: "Uses what is shared, and edits what they made.",
  VIEWER: "Only looks at what is shared.",
};

export function RoleField({ initial = "MEMBER" }: { initial?: Role }) {
  const viewer = useViewer();
  const [role, setRole] = useState(initial);
  const options = Object.keys(ROLES)
    .filter((value) => value !== "OWNER" || viewer.role === "OWNER")
    .map((value) => ({ value, label: words(value) }));
  return (
    <Select
      label="Role"
      name="role"
      hint={ROLES[role]}
      options={options}
      value={role}
      onChange={(event) => setRole(event.target.value as Role)}
    />
  );
}

export function KnowledgeAdminField({ initial = false }) {
  return (
    <Checkbox
      label="Knowledge admin"
      name="knowledgeAdmin"
      hint="Also runs and manages the evaluation reports."
      defaultChecked={initial}
    />
  );
}
