import { Outlet, useOutletContext, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import type { KnowledgePageFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Loaded, NotFound, Page, ShareButton } from "@/ui";
import { Embedding, EmbeddingBadge } from "./Embedding";

graphql(`
  fragment KnowledgePage on KnowledgeBase {
    id name description visibility permissions documentCount revision
    agents { name }
    embedding { state passages embedded notice }
    settings { embeddingModel keywordsOnly passageCharacters minSimilarity }
  }
`);

const Query = graphql(`
  query KnowledgeByName($name: String!) { knowledgeBase(name: $name) { ...KnowledgePage } }
`);

/** For the pages of a knowledge base's tabs. */
export function useBase() {
  const base = useOutletContext<KnowledgePageFragment>();
  return { ...base, mayEdit: base.permissions.includes("EDIT") };
}

export default function Base() {
  const { base: name = "" } = useParams();
  const live = useLive(Query, { name });
  const address = to.knowledgeBase(name);
  return (
    <Loaded live={live}>
      {({ knowledgeBase: base }) =>
        !base ? (
          <NotFound what="knowledge base" />
        ) : (
          <Page
            title={name}
            description={base.description}
            crumbs={[{ to: "/knowledge", label: "Knowledge" }]}
            badges={<EmbeddingBadge state={base.embedding.state} />}
            actions={<ShareButton resource={base} />}
            tabs={[
              { to: address, label: "Documents", count: base.documentCount, end: true },
              { to: `${address}/search`, label: "Try a search" },
              { to: `${address}/settings`, label: "Settings" },
            ]}
          >
            <Embedding base={base} />
            <Outlet context={base} />
          </Page>
        )
      }
    </Loaded>
  );
}
