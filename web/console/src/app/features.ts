import type { Feature } from "./feature";

export const features = Object.values(
  import.meta.glob<Feature>("../features/*/routes.tsx", { eager: true }),
);
