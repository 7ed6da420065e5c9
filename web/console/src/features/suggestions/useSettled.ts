import { useEffect, useState } from "react";

const TYPING_MS = 200;

/** The text once typing pauses, for a query that follows it. */
export function useSettled(text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
