import { Link } from "react-router";
import { graphql } from "@/api";
import type { QuotedFragment, RefusedIdeaFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Disclosure } from "@/ui";

graphql(`fragment Quoted on Quote { label text run { id input } }`);
graphql(`fragment RefusedIdea on RefusedIdea { idea message }`);

/** Each source once, with all that is quoted from it. */
export function Quotes({ quotes, dropped }: { quotes: QuotedFragment[]; dropped: number }) {
  const labels = [...new Set(quotes.map((each) => each.label))];
  return (
    <>
      {labels.map((label) => (
        <Source key={label} label={label} quotes={quotes.filter((each) => each.label === label)} />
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

function Source({ label, quotes }: { label: string; quotes: QuotedFragment[] }) {
  const run = quotes[0]?.run;
  // The caption shows the question already.
  const others = quotes.filter((each) => each.text !== run?.input);
  return (
    <figure className="quote">
      <figcaption className="muted small clamp">
        {run ? <Link to={to.run(run.id)}>{label}</Link> : label}
        {run && ` · ${run.input}`}
      </figcaption>
      {(others.length ? others : quotes).map(({ text }, index) => (
        <blockquote key={index} className="prewrap">
          “{text}”
        </blockquote>
      ))}
    </figure>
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
