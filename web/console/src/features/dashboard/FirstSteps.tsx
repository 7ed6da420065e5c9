import { Bot, Check, Cpu, Sparkles } from "lucide-react";
import { useViewer } from "@/api";
import { Card, Empty, LinkButton } from "@/ui";

export function FirstSteps({ hasModel }: { hasModel: boolean }) {
  const { can } = useViewer();
  if (!can("CREATE"))
    return (
      <Card>
        <Empty icon={Bot} title="No agents yet">
          Agents that are shared with you appear here.
        </Empty>
      </Card>
    );
  return (
    <Card
      title="Get started"
      description="Three steps to a change that is proven on held-out questions."
      flush
    >
      <ol className="list">
        <li className="row nowrap">
          <span className="tile">
            {hasModel ? <Check className="text-good" aria-label="Done" /> : <Cpu />}
          </span>
          <Step title="Add a model">A provider's model, or a server of your own.</Step>
          {!hasModel && can("CONNECTIONS_MANAGE") && (
            <LinkButton variant="primary" to="/settings/models">
              Add a model
            </LinkButton>
          )}
        </li>
        <li className="row nowrap">
          <span className="tile">
            <Bot />
          </span>
          <Step title="Create an agent">
            Write it here, or load a project file with <code>redraft apply</code>.
          </Step>
          {hasModel && (
            <LinkButton variant="primary" to="/agents">
              Go to agents
            </LinkButton>
          )}
        </li>
        <li className="row nowrap">
          <span className="tile">
            <Sparkles />
          </span>
          <Step title="Improve it">
            Redraft reads its rated answers, suggests changes and tests them.
          </Step>
        </li>
      </ol>
    </Card>
  );
}

function Step({ title, children }: { title: string; children: React.ReactNode }) {
  return (
    <div className="grow">
      <p className="strong">{title}</p>
      <p className="muted">{children}</p>
    </div>
  );
}
