import { graphql, useLive } from "@/api";
import { words } from "@/lib/format";
import { Diff, Loaded } from "@/ui";

const Changes = graphql(`
  query AgentDiff($name: String!, $old: Int, $new: Int) {
    agent(name: $name) { diff(old: $old, new: $new) { part lines { ...DiffLine } } }
  }
`);

/** What differs between two versions. Null stands for the draft. */
export function SpecDiff({
  name,
  from,
  to,
}: {
  name: string;
  from: number | null;
  to: number | null;
}) {
  const live = useLive(Changes, { name, old: from, new: to });
  return (
    <Loaded live={live}>
      {({ agent }) =>
        agent?.diff.length ? (
          agent.diff.map(({ part, lines }) => (
            <div key={part} className="stack tight">
              <h3>{words(part)}</h3>
              <Diff lines={lines} />
            </div>
          ))
        ) : (
          <Diff lines={[]} />
        )
      }
    </Loaded>
  );
}
