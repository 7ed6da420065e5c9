import { signal } from "@/lib/signal";

export const theme = signal(localStorage.getItem("theme") ?? "system");

export function applyTheme(choice = theme.get()) {
  theme.set(choice);
  localStorage.setItem("theme", choice);
  document.documentElement.dataset.theme = choice;
}
