import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type CardProps = {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding, for a table, a list or a diff. */
  flush?: boolean;
  children?: ReactNode;
};

export function Card({ title, description, actions, footer, flush, children }: CardProps) {
  return (
    <section className="card">
      {(title || actions) && (
        <header>
          <div className="grow">
            {title && <h2>{title}</h2>}
            {description && <p className="muted">{description}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {children && <div className={flush ? "card-flush" : "card-body stack"}>{children}</div>}
      {footer && <footer>{footer}</footer>}
    </section>
  );
}

export function Stats({ children }: { children: ReactNode }) {
  return <div className="stats">{children}</div>;
}

type StatProps = { label: string; value: ReactNode; hint?: ReactNode; children?: ReactNode };

export function Stat({ label, value, hint, children }: StatProps) {
  return (
    <div className="stat">
      <p className="muted">{label}</p>
      <p className="stat-value">{value}</p>
      {hint && <p className="muted small">{hint}</p>}
      {children}
    </div>
  );
}

/** Labelled values. Those that are null, undefined or false are left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }) {
  const known = Object.entries(items).filter(([, value]) => value != null && value !== false);
  return (
    <dl className="facts">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Disclosure({
  summary,
  open,
  children,
}: {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}) {
  return (
    <details className="disclosure" open={open}>
      <summary>
        <ChevronRight /> {summary}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
