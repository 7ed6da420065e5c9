/** Forms ask for percent, and the API takes shares from 0 to 1. Rounding hides binary fractions. */
const rounded = (value: number) => Number(value.toPrecision(12));

export const asPercent = (share: number | null | undefined) =>
  share == null ? "" : rounded(share * 100);

export const asShare = (percent: number | null) =>
  percent === null ? null : rounded(percent / 100);
