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
  const steps = [
    {
      icon: Cpu,
      title: "Add a model",
      text: "A provider’s model, or a server of your own.",
      done: hasModel,
      next: !hasModel &&
        can("CONNECTIONS_MANAGE") && { to: "/settings/models", children: "Add a model" },
    },
    {
      icon: Bot,
      title: "Create an agent",
      text: (
        <>
          Write it here, or load a project file with <code>redraft apply</code>.
        </>
      ),
      next: hasModel && { to: "/agents", children: "Go to agents" },
    },
    {
      icon: Sparkles,
      title: "Improve it",
      text: "Redraft reads its rated answers, suggests changes and tests them.",
    },
  ];
  return (
    <Card
      title="Get started"
      description="Three steps to a change that is proven on held-out questions."
      flush
      footer={
        <p className="muted">
          To look around with made-up data first, run <code>redraft demo</code>.
        </p>
      }
    >
      <ol className="list">
        {steps.map(({ icon: Icon, title, text, done, next }) => (
          <li key={title} className="row nowrap">
            <span className="tile">
              {done ? <Check className="text-good" aria-label="Done" /> : <Icon />}
            </span>
            <div className="grow">
              <p className="strong">{title}</p>
              <p className="muted">{text}</p>
            </div>
            {next && <LinkButton variant="primary" {...next} />}
          </li>
        ))}
      </ol>
    </Card>
  );
}
