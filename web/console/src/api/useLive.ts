import { useEffect, useRef, useState } from "react";
import { type Change, onChange } from "./changes";
import { type Answer, type Document, type Problem, query } from "./client";

export type Live<Data> = {
  /** While new variables load, the answer to the ones before. */
  data: Data | undefined;
  error: Problem | undefined;
  /** No answer to the present variables has come yet. */
  loading: boolean;
  reload: () => Promise<void>;
};

type Options<Data> = {
  pause?: boolean;
  /** Which changes concern the view. By default, all do. */
  when?: (change: Change, data: Data) => boolean;
};

const MIN_REST_MS = 400;
const REST_PER_LOAD = 3;
const RETRY_MS = 5000;
const PASSING = ["UNREACHABLE", "UNAVAILABLE", "RATE_LIMITED"];

/** A query that is loaded again after each change in the organisation, and after each mutation. */
export function useLive<Data, Variables>(
  document: Document<Data, Variables>,
  variables: NoInfer<Variables>,
  { pause = false, when }: Options<NoInfer<Data>> = {},
): Live<Data> {
  const key = JSON.stringify(variables);
  const [state, setState] = useState<Answer<Data> & { key?: string }>({});
  const concerns = useRef<(change: Change) => boolean>(() => true);
  const reload = useRef(async () => {});

  useEffect(() => {
    concerns.current = (change) =>
      !when || !state.data || state.key !== key || when(change, state.data);
  });

  useEffect(() => {
    if (pause) return;
    const loader = coalesced(
      () => query(document, JSON.parse(key)),
      (answer) => {
        // A passing failure leaves the last data on the page, and is tried again.
        const passing = PASSING.includes(answer.error?.code ?? "");
        if (passing) setTimeout(loader.soon, RETRY_MS);
        setState((last) => (passing && last.key === key && last.data ? last : { ...answer, key }));
      },
    );
    reload.current = loader.now;
    void loader.now();
    const leave = onChange((change) =>
      change ? concerns.current(change) && loader.soon() : loader.now(),
    );
    return () => {
      leave();
      loader.stop();
    };
  }, [document, key, pause]);

  const loading = !pause && state.key !== key;
  return {
    data: state.data,
    error: loading ? undefined : state.error,
    loading,
    reload: () => reload.current(),
  };
}

/**
 * Runs one load at a time. Whatever is asked for meanwhile shares one more, and `soon` first rests
 * in proportion to the last load, so that a busy organisation cannot keep the server busy.
 */
function coalesced<Result>(load: () => Promise<Result>, show: (result: Result) => void) {
  let running = Promise.resolve();
  let next: Promise<void> | undefined;
  let timer: number | undefined;
  let restedAt = 0;
  let stopped = false;

  async function run() {
    next = undefined;
    if (stopped) return;
    const started = performance.now();
    const result = await load();
    const ended = performance.now();
    restedAt = ended + Math.max(MIN_REST_MS, (ended - started) * REST_PER_LOAD);
    if (!stopped) show(result);
  }

  function now() {
    clearTimeout(timer);
    timer = undefined;
    next ??= running.then(run);
    running = next;
    return next;
  }

  async function soon() {
    await running;
    if (!stopped) timer ??= window.setTimeout(now, restedAt - performance.now());
  }

  const stop = () => {
    stopped = true;
  };
  return { now, soon, stop };
}
