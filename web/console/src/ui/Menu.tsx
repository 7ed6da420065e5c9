import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";

type MenuProps = { label?: string; trigger?: ReactElement; children: ReactNode };

export function Menu({ label = "More actions", trigger, children }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

type ItemProps = {
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
};

export function MenuItem({ icon: Icon, danger, onSelect, children, ...rest }: ItemProps) {
  // Acts once the menu has handed focus back, so that a dialog can return it there in turn.
  const select = () => setTimeout(() => setTimeout(onSelect));
  return (
    <DropdownMenu.Item
      className={danger ? "menu-item text-bad" : "menu-item"}
      onSelect={select}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <DropdownMenu.Label className="menu-label">{children}</DropdownMenu.Label>;
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="menu-separator" />;
}
