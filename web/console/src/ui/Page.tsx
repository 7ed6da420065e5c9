import { ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Fragment } from "react";
import { Link, NavLink, useSearchParams } from "react-router";
import { count as counted } from "@/lib/format";

export type Tab = { to: string; label: string; count?: number; end?: boolean; icon?: LucideIcon };

type PageProps = {
  title: string;
  description?: ReactNode;
  crumbs?: { to: string; label: string }[];
  badges?: ReactNode;
  actions?: ReactNode;
  tabs?: Tab[];
  children?: ReactNode;
};

export function Page({ title, description, crumbs, badges, actions, tabs, children }: PageProps) {
  return (
    <div className="page">
      <title>{`${title} · Redraft`}</title>
      <div className="page-head">
        {crumbs && (
          <nav aria-label="Breadcrumbs" className="crumbs">
            {crumbs.map(({ to, label }, index) => (
              <Fragment key={to}>
                {index > 0 && <ChevronRight />}
                <Link to={to}>{label}</Link>
              </Fragment>
            ))}
          </nav>
        )}
        <div className="row between">
          <div className="page-title">
            <div className="row">
              <h1>{title}</h1>
              {badges}
            </div>
            {description && <div className="muted">{description}</div>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
        {tabs && <Tabs label={`Sections of ${title}`} tabs={tabs} />}
      </div>
      {children}
    </div>
  );
}

/** Each tab is an address. Give `end` to one whose address starts the others'. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav aria-label={label} className="tabs">
      {tabs.map(({ to, label, count, end, icon: Icon }) => (
        <NavLink key={to} to={to} end={end} preventScrollReset ref={revealIfCurrent}>
          {Icon && <Icon />}
          {label}
          {!!count && <span className="count">{counted(count)}</span>}
        </NavLink>
      ))}
    </nav>
  );
}

function revealIfCurrent(tab: HTMLAnchorElement | null) {
  if (tab?.ariaCurrent) tab.parentElement?.scrollTo({ left: tab.offsetLeft - 80 });
}

/** State that is kept in the address, such as a filter or the row that is open. */
export function useParam<Value extends string = string>(
  name: string,
  fallback: NoInfer<Value> = "" as Value,
) {
  const [params, setParams] = useSearchParams();
  const set = (value: Value | null) => {
    const next = new URLSearchParams(location.search);
    if (value && value !== fallback) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true, preventScrollReset: true });
  };
  return [(params.get(name) ?? fallback) as Value, set] as const;
}
