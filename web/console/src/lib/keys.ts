import type { KeyboardEvent } from "react";

/** A key handler for a message box: Enter sends, and Shift+Enter starts a new line. */
export const onEnter =
  (send: (box: HTMLTextAreaElement) => void) => (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send(event.currentTarget);
  };
