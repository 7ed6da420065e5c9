import { useSyncExternalStore } from "react";

/** A value that lives outside React. Components that call `useValue` follow it. */
export function signal<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  const listen = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const set = (next: Value) => {
    value = next;
    for (const listener of listeners) listener();
  };
  return { get, set, useValue: () => useSyncExternalStore(listen, get) };
}
