const LOCALE = "en-US";
const HALF_A_YEAR_MS = 182 * 86_400_000;

export const count = (value: number) => value.toLocaleString(LOCALE);

/** "1 case", "1,200 cases". */
export const plural = (value: number, one: string, many = `${one}s`) =>
  `${count(value)} ${value === 1 ? one : many}`;

/** Cents, or up to four decimals below ten cents. Round a ceiling up, so that it is never exceeded. */
export function money(usd: string | number | null | undefined, roundingMode?: "ceil") {
  if (usd == null) return "–";
  const value = Number(usd);
  if (value > 0 && value < 0.0001) return "<$0.0001";
  const maximumFractionDigits = value < 0.01 ? 4 : value < 0.1 ? 3 : 2;
  return value.toLocaleString(LOCALE, {
    style: "currency",
    currency: "USD",
    maximumFractionDigits,
    roundingMode,
  });
}

/** A share from 0 to 1. Only all is 100%, and only none is 0%. */
export function percent(share: number | null | undefined) {
  if (share == null) return "–";
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** A difference of two shares: "+12 points". */
export function points(change: number) {
  const value = Math.round(change * 100);
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${plural(Math.abs(value), "point")}`;
}

export function duration(ms: number | null | undefined) {
  if (ms == null) return "–";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function day(moment: string | number) {
  // A date without a time would be read as UTC, and so be the day before in the Americas.
  const date = new Date(String(moment).length === 10 ? `${moment}T00:00` : moment);
  const year = Math.abs(Date.now() - date.getTime()) < HALF_A_YEAR_MS ? undefined : "numeric";
  return date.toLocaleDateString(LOCALE, { day: "numeric", month: "short", year });
}

export const dayAndTime = (moment: string | number) =>
  new Date(moment).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** "5 min ago" or "in 3 h" within a day of now, and otherwise the date. */
export function ago(moment: string, now = Date.now()) {
  const elapsed = now - Date.parse(moment);
  const minutes = Math.floor(Math.abs(elapsed) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes >= 24 * 60) return day(moment);
  const span = minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
  return elapsed > 0 ? `${span} ago` : `in ${span}`;
}

/** An enum's value as words: NO_DIFFERENCE is "No difference". */
export function words(value: string) {
  const text = value.replace(/[_.]/g, " ").toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}
