import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { Tooltip } from "radix-ui";
import { type ComponentProps, type ReactElement, type ReactNode, useState } from "react";
import { Link } from "react-router";
import { toast } from "./Toasts";

type Look = {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
};

export type ButtonProps = ComponentProps<"button"> &
  Look & {
    pending?: boolean;
    /** Why it cannot be used. It stays focusable, and says so on hover, focus and tap. */
    blocked?: string | null;
  };

const classes = ({ variant = "secondary", small }: Look, more = "") =>
  `button ${variant} ${small ? "compact" : ""} ${more}`;

export function Button({
  variant,
  small,
  icon,
  pending,
  blocked,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  const Icon = pending ? LoaderCircle : icon;
  const press: typeof onClick = (event) => {
    if (!blocked && !pending) return onClick?.(event);
    event.preventDefault();
    if (blocked) toast(blocked, "info");
  };
  const button = (
    <button
      type="button"
      className={classes({ variant, small }, className)}
      aria-disabled={pending || !!blocked || undefined}
      onClick={press}
      {...rest}
    >
      {Icon && <Icon className={pending ? "spin" : undefined} />}
      {children}
    </button>
  );
  return blocked ? <Tip text={blocked}>{button}</Tip> : button;
}

export function IconButton({
  label,
  className = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      className={`square ${className}`}
      {...rest}
    />
  );
}

export function LinkButton({
  variant,
  small,
  icon: Icon,
  children,
  ...rest
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link className={classes({ variant, small })} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

/** The clipboard exists only on HTTPS and localhost. Elsewhere the text is there to select. */
export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  if (!navigator.clipboard) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <IconButton
      small
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={copy}
      onBlur={() => setCopied(false)}
    />
  );
}

export function Tip({ text, children }: { text: ReactNode; children: ReactElement }) {
  return (
    <Tooltip.Provider delayDuration={200}>
      <Tooltip.Root>
        <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="tip" sideOffset={6} collisionPadding={8}>
            {text}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
