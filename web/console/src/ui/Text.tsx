import { Lexer, type MarkedToken, type Token } from "marked";
import { Fragment, type ReactNode, useMemo } from "react";
import { ago, dayAndTime } from "@/lib/format";
import { signal } from "@/lib/signal";
import { CopyButton } from "./Button";

const clock = signal(0);
setInterval(() => clock.set(Date.now()), 30_000);

export function Time({ at }: { at: string | null | undefined }) {
  clock.useValue();
  if (!at) return "–";
  return (
    <time dateTime={at} title={dayAndTime(at)}>
      {ago(at)}
    </time>
  );
}

/** Text or JSON exactly as it is. */
export function Code({ value, copy }: { value: unknown; copy?: boolean }) {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return (
    <div className="code">
      <pre>{text}</pre>
      {copy && <CopyButton text={text} />}
    </div>
  );
}

const MAX_MARKDOWN_CHARACTERS = 50_000;

/** Markdown as React elements: HTML stays text, and an image is a link that loads nothing. */
export function Markdown({ text }: { text: string }) {
  const tokens = useMemo(() => tokensOf(text), [text]);
  return tokens ? (
    <div className="markdown">{elements(tokens)}</div>
  ) : (
    <p className="prewrap">{text}</p>
  );
}

/** Null for text that is too long, or nested too deeply, to read as Markdown. */
function tokensOf(text: string) {
  if (text.length > MAX_MARKDOWN_CHARACTERS) return null;
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return null;
  }
}

function elements(tokens: Token[] = []) {
  return tokens.map((token, index) => (
    <Fragment key={index}>{element(token as MarkedToken)}</Fragment>
  ));
}

const TAGS = {
  paragraph: "p",
  strong: "strong",
  em: "em",
  del: "del",
  blockquote: "blockquote",
  list_item: "li",
} as const;

function element(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "paragraph":
    case "strong":
    case "em":
    case "del":
    case "blockquote":
    case "list_item": {
      const Tag = TAGS[token.type];
      return <Tag>{elements(token.tokens)}</Tag>;
    }
    case "heading":
      return <p className={`markdown-heading depth-${token.depth}`}>{elements(token.tokens)}</p>;
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{elements(token.items)}</ol>
      ) : (
        <ul>{elements(token.items)}</ul>
      );
    case "link":
      return outward(token.href, elements(token.tokens));
    case "image":
      return outward(token.href, `Image: ${token.text || token.href}`);
    case "table":
      return (
        <table>
          <thead>
            <tr>
              {token.header.map((cell, at) => (
                <th key={at}>{elements(cell.tokens)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {token.rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, at) => (
                  <td key={at}>{elements(cell.tokens)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
    case "code":
      return <Code value={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "text":
      return token.tokens ? elements(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return token.raw;
  }
}

function outward(href: string, label: ReactNode) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return label;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {label}
    </a>
  );
}
