import { X } from "lucide-react";
import { signal } from "@/lib/signal";
import { TONE_ICONS, type Tone } from "./Badge";

type Toast = { message: string; tone: Tone; action?: { label: string; run: () => void } };

const shown = signal<Toast[]>([]);
const dismiss = (toast: Toast) => shown.set(shown.get().filter((each) => each !== toast));

export function toast(message: string, tone: Tone = "good", action?: Toast["action"]) {
  const added = { message, tone, action };
  shown.set([
    ...shown
      .get()
      .filter((each) => each.message !== message)
      .slice(-2),
    added,
  ]);
  setTimeout(() => dismiss(added), tone === "good" && !action ? 4000 : 10_000);
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {shown.useValue().map((each) => {
        const Icon = TONE_ICONS[each.tone];
        const act = () => {
          dismiss(each);
          each.action?.run();
        };
        return (
          <div key={each.message} className="toast">
            <Icon className={`text-${each.tone}`} />
            <span className="grow">{each.message}</span>
            {each.action && (
              <button type="button" className="link" onClick={act}>
                {each.action.label}
              </button>
            )}
            <button
              type="button"
              className="button ghost compact square"
              aria-label="Dismiss the message"
              onClick={() => dismiss(each)}
            >
              <X />
            </button>
          </div>
        );
      })}
    </div>
  );
}
