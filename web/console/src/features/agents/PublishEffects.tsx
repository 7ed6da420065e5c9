import { Pin, ShieldCheck, Zap } from "lucide-react";
import { graphql } from "@/api";
import type { PublishEffectFragment } from "@/gql/graphql";
import { Badge } from "@/ui";

graphql(`
  fragment PublishEffect on PublishEffect { result queued { name } environment { name version { number } } }
`);

export function PublishEffects({ effects }: { effects: PublishEffectFragment[] }) {
  return (
    <ul className="stack tight">
      {effects.map(({ result, queued, environment: { name, version } }) => (
        <li key={name} className="row">
          <span className="strong">{name}</span>
          {result === "SERVES" && (
            <Badge tone="info" icon={Zap}>
              Switches at once
            </Badge>
          )}
          {result === "WAITS" && (
            <Badge tone="warn" icon={ShieldCheck}>
              Switches once its guards pass
            </Badge>
          )}
          {result === "STAYS" && (
            <Badge icon={Pin}>{version ? `Stays on v${version.number}` : "Stays empty"}</Badge>
          )}
          {queued.length > 0 && (
            <span className="muted small">Runs {queued.map((each) => each.name).join(", ")}</span>
          )}
        </li>
      ))}
    </ul>
  );
}
