import { useEffect, useRef } from "react";
import { type Document, socket } from "./client";

/**
 * Hands each event of a subscription to `receive`, for streams that are too fine to reload on, such
 * as an answer's words. Its one field takes `$after` and selects `cursor`, and so survives a reconnect.
 */
export function useStream<Data, Variables>(
  document: Document<Data, Variables>,
  variables: NoInfer<Variables> | null,
  receive: (data: Data) => void,
) {
  const key = JSON.stringify(variables);
  const latest = useRef(receive);
  useEffect(() => {
    latest.current = receive;
  });
  useEffect(() => {
    const resumed = JSON.parse(key);
    if (!resumed) return;
    const next = ({ data }: { data?: Data | null }) => {
      if (!data) return;
      resumed.after = (Object.values(data)[0] as { cursor?: string }).cursor ?? resumed.after;
      latest.current(data);
    };
    const sink = { next, error: console.error, complete: () => {} };
    return socket.subscribe<Data>({ query: String(document), variables: resumed }, sink);
  }, [document, key]);
}
