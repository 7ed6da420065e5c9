import { Search as SearchIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { graphql, query } from "@/api";
import type { Answer } from "@/api/client";
import type { KnowledgeSearchQuery } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Badge, Button, Card, Empty, Form, Input, Loading, Notice, useParam } from "@/ui";
import { useBase } from "./Base";

const Query = graphql(`
  query KnowledgeSearch($name: String!, $query: String!) {
    knowledgeBase(name: $name) {
      search(query: $query, limit: 10) {
        found notices
        hits { heading text score relevant document { id name } }
      }
    }
  }
`);

export default function Search() {
  const { settings, revision } = useBase();
  const [asked, setAsked] = useParam("query");
  const paid = !settings.keywordsOnly && settings.embeddingModel;
  return (
    <>
      <Form onSubmit={(values) => setAsked(values.optional("query"))}>
        <div className="row top nowrap">
          <div className="grow">
            <Input
              name="query"
              type="search"
              label="Question"
              hideLabel
              placeholder="Ask as a customer would"
              defaultValue={asked}
              hint={paid && `Each search is a small paid call to ${paid}.`}
            />
          </div>
          <Button type="submit" variant="primary" icon={SearchIcon}>
            Search
          </Button>
        </div>
      </Form>
      {asked ? (
        <Hits key={`${paid || revision} ${asked}`} asked={asked} />
      ) : (
        <Card>
          <Empty icon={SearchIcon} title="See what an agent would find">
            Only relevant passages are given to it.
          </Empty>
        </Card>
      )}
    </>
  );
}

/** No live query, which would pay for the search again after each change anywhere. */
function Hits({ asked }: { asked: string }) {
  const { name } = useBase();
  const [answer, setAnswer] = useState<Answer<KnowledgeSearchQuery>>();
  useEffect(() => void query(Query, { name, query: asked }).then(setAnswer), [name, asked]);
  if (!answer) return <Loading />;
  const result = answer.data?.knowledgeBase?.search;
  if (!result) return <Notice tone="bad">{answer.error?.message}</Notice>;
  return (
    <>
      {!result.found && (
        <Notice tone="warn" title="Nothing relevant was found">
          An agent would be given no passage.
        </Notice>
      )}
      {result.hits.length > 0 && (
        <Card
          flush
          footer={
            result.notices.length > 0 && <p className="muted small">{result.notices.join(" ")}</p>
          }
        >
          <ol className="list">
            {result.hits.map((hit, index) => (
              <li key={index} className="stack tight">
                <div className="row">
                  {hit.document && (
                    <Link
                      className="strong"
                      to={`${to.knowledgeBase(name)}?document=${hit.document.id}`}
                    >
                      {hit.document.name}
                    </Link>
                  )}
                  <span className="muted">{hit.heading}</span>
                  <span className="grow" />
                  <span className="muted small number">Score {hit.score.toFixed(2)}</span>
                  {hit.relevant ? <Badge tone="good">Relevant</Badge> : <Badge>Not given</Badge>}
                </div>
                <p className={hit.relevant ? "prewrap" : "muted clamp"}>{hit.text}</p>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </>
  );
}
