import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, useLive } from "@/api";
import type { DecidableFragment, RefusedIdeaFragment, SuggestionKind } from "@/gql/graphql";
import { Card, DiffLayout, Empty, Loaded, Pager, Segmented, usePaging, useParam } from "@/ui";
import { DecidedSuggestion, WaitingSuggestion } from "./Decisions";
import { RefusedIdeas } from "./Evidence";

const Shelf = graphql(`
  query SuggestionShelf($name: String!, $shelf: SuggestionShelf!, $first: Int, $after: String) {
    agent(name: $name) {
      suggestions(shelf: $shelf, first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...Decidable }
      }
    }
  }
`);

const GROUPS: [SuggestionKind, string][] = [
  ["INSTRUCTIONS", "Instructions"],
  ["TOOL", "Tools"],
  ["CONFIGURATION", "Configuration"],
  ["SKILL", "New skills"],
];

type Props = {
  agent: { name: string; waiting: number; decided: number };
  refused: RefusedIdeaFragment[];
  actions: ReactNode;
};

/** Opens on To review, or on Decided once nothing is left to review. */
export function Panel({ agent: { name, waiting, decided }, refused, actions }: Props) {
  const [chosen, choose] = useParam("shelf");
  const shelf = (chosen || (waiting ? "waiting" : "decided")) === "waiting" ? "WAITING" : "DECIDED";
  const paging = usePaging(shelf);
  const live = useLive(Shelf, { name, shelf, ...paging.variables });
  const shelves = [
    { value: "waiting", label: `To review (${waiting})` },
    { value: "decided", label: `Decided (${decided})` },
  ];
  return (
    <Card
      flush
      title="Suggestions"
      description="Accepting one changes the draft. Nothing is published."
      actions={actions}
      footer={refused.length > 0 && <RefusedIdeas ideas={refused} />}
    >
      <div className="change row between">
        <Segmented
          label="Suggestions to show"
          options={shelves}
          value={shelf.toLowerCase()}
          onChange={choose}
        />
        <DiffLayout />
      </div>
      <Loaded live={live}>
        {({ agent }) =>
          agent && (
            <>
              <Groups suggestions={agent.suggestions.nodes} />
              {!agent.suggestions.totalCount && (
                <Empty
                  icon={CircleCheck}
                  title={shelf === "WAITING" ? "Nothing left to review" : "Nothing decided yet"}
                />
              )}
              <Pager paging={paging} of={agent.suggestions} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function Groups({ suggestions }: { suggestions: DecidableFragment[] }) {
  return GROUPS.map(([kind, title]) => {
    const members = suggestions.filter((each) => each.kind === kind);
    if (!members.length) return null;
    return (
      <section key={kind}>
        <h3 className="change-group">{title}</h3>
        {members.map((each) => {
          const Row = each.state === "WAITING" ? WaitingSuggestion : DecidedSuggestion;
          return <Row key={each.id} suggestion={each} />;
        })}
      </section>
    );
  });
}
