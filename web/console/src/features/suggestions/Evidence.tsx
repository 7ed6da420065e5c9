import { Link } from "react-router";
import { graphql } from "@/api";
import type { QuotedFragment, RefusedIdeaFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Disclosure } from "@/ui";

graphql(`fragment Quoted on Quote { label text run { id input } }`);
graphql(`fragment RefusedIdea on RefusedIdea { idea message }`);

export function Quotes({ quotes, dropped }: { quotes: QuotedFragment[]; dropped: number }) {
  return (
    <>
      {quotes.map(({ label, text, run }, index) => (
        <figure key={index} className="quote">
          <figcaption className="muted small clamp">
            {run ? <Link to={to.run(run.id)}>{label}</Link> : label}
            {run && ` · ${run.input}`}
          </figcaption>
          <blockquote className="prewrap">“{text}”</blockquote>
        </figure>
      ))}
      {dropped > 0 && (
        <p className="muted small">
          {plural(dropped, "quote")} could not be verified and {dropped === 1 ? "was" : "were"} left
          out.
        </p>
      )}
    </>
  );
}

export function RefusedIdeas({ ideas }: { ideas: RefusedIdeaFragment[] }) {
  if (!ideas.length) return null;
  return (
    <Disclosure
      summary={plural(ideas.length, "idea that was not added", "ideas that were not added")}
    >
      {ideas.map(({ idea, message }, index) => (
        <div key={index} className="quote">
          <p className="prewrap">{idea}</p>
          <p className="muted small">{message}</p>
        </div>
      ))}
    </Disclosure>
  );
}
