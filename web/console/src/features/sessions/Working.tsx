import { LoaderCircle } from "lucide-react";
import { count } from "@/lib/format";
import { Card, Progress } from "@/ui";

export function Working({
  title,
  done = 0,
  total = 0,
}: {
  title: string;
  done?: number;
  total?: number;
}) {
  return (
    <Card>
      <div className="row nowrap">
        <LoaderCircle className="spin text-info" />
        <h2 className="grow">{title}</h2>
        {total > 1 && (
          <span className="muted number">
            {count(done)} of {count(total)}
          </span>
        )}
      </div>
      <Progress label={title} value={done} max={total || 1} />
      <p className="muted">
        You can close this page. The work goes on, and you are told when it needs you.
      </p>
    </Card>
  );
}
