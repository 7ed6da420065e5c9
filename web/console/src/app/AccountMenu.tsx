import { Building2, Check, ChevronsUpDown, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { graphql, useAction, useViewer } from "@/api";
import { Avatar, Menu, MenuItem, MenuLabel, MenuSeparator } from "@/ui";
import { applyTheme, theme } from "./theme";

const SignOut = graphql(`mutation SignOut { signOut { userErrors { code field message } } }`);

const Switch = graphql(`
  mutation OrganisationSwitch($id: ID!) {
    organisationSwitch(id: $id) { userErrors { code field message } }
  }
`);

const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

export function AccountMenu() {
  const { member, organisation, organisations } = useViewer();
  const chosen = theme.useValue();
  const signOut = useAction(SignOut, { leaving: true });
  const move = useAction(Switch, { leaving: true });
  const others = organisations.filter((each) => each.id !== organisation.id);
  const trigger = (
    <button type="button" className="account">
      <Avatar name={member.name} />
      <span className="grow">
        <span className="truncate strong">{member.name}</span>
        <span className="truncate muted small">{organisation.name}</span>
      </span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      {others.length > 0 && <MenuLabel>Switch to</MenuLabel>}
      {others.map(({ id, name }) => (
        <MenuItem
          key={id}
          icon={Building2}
          onSelect={async () => (await move.run({ id })) && location.assign("/")}
        >
          {name}
        </MenuItem>
      ))}
      <MenuLabel>Theme</MenuLabel>
      {THEMES.map(({ value, label, icon }) => (
        <MenuItem key={value} icon={icon} onSelect={() => applyTheme(value)}>
          <span className="grow">{label}</span>
          {value === chosen && <Check aria-label="chosen" />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem
        icon={LogOut}
        onSelect={async () => (await signOut.run({})) && location.assign("/sign-in")}
      >
        Sign out
      </MenuItem>
    </Menu>
  );
}
