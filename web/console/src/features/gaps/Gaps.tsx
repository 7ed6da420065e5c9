import { BookDashed, Lock } from "lucide-react";
import { graphql, useLive } from "@/api";
import { Card, Empty, Loaded, Pager, Segmented, usePaging, useParam } from "@/ui";
import { lacks, useAgent } from "../agents/agent";
import { Covering } from "./CoverDialog";
import { TopicRow } from "./TopicRow";

const Topics = graphql(`
  query AgentTopics($name: String!, $covered: Boolean, $first: Int, $after: String) {
    agent(name: $name) {
      open: knowledgeTopics(covered: false, first: 1) { totalCount }
      closed: knowledgeTopics(covered: true, first: 1) { totalCount }
      knowledgeTopics(covered: $covered, first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...Topic }
      }
    }
  }
`);

export default function Gaps() {
  const agent = useAgent();
  const [shown, show] = useParam("topics", "open");
  const covered = shown === "covered";
  const paging = usePaging(covered);
  const hidden = lacks(agent, "RUNS_VIEW");
  const live = useLive(
    Topics,
    { name: agent.name, covered, ...paging.variables },
    { pause: !!hidden },
  );
  if (hidden)
    return (
      <Empty icon={Lock} title="Knowledge gaps quote conversations">
        {hidden}
      </Empty>
    );
  const editable = !lacks(agent, "EDIT");
  return (
    <Loaded live={live}>
      {({ agent: found }) =>
        found && (
          <Card
            flush
            title="Knowledge gaps"
            description="What people asked and no document answers, by topic."
            actions={
              <Segmented
                label="Topics to show"
                value={shown}
                onChange={show}
                options={[
                  { value: "open", label: `Open (${found.open.totalCount})` },
                  { value: "covered", label: `Covered (${found.closed.totalCount})` },
                ]}
              />
            }
          >
            {found.knowledgeTopics.nodes.map((topic) => (
              <TopicRow key={topic.id} topic={topic} editable={editable}>
                {editable && <Covering topic={topic} bases={agent.draft.spec.knowledge} />}
              </TopicRow>
            ))}
            {!found.knowledgeTopics.totalCount && (
              <Empty icon={BookDashed} title={covered ? "No topic is covered yet" : "No open gaps"}>
                {covered
                  ? "A topic moves here once a document answers it."
                  : "Improve finds them when it sorts the bad answers of an agent that has a knowledge base."}
              </Empty>
            )}
            <Pager paging={paging} of={found.knowledgeTopics} />
          </Card>
        )
      }
    </Loaded>
  );
}
