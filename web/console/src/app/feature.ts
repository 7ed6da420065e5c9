import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { RouteObject } from "react-router";
import type { Permission } from "@/gql/graphql";

export type NavItem = {
  label: string;
  to: string;
  icon: LucideIcon;
  group: "Work" | "Quality" | "Library";
  order: number;
  needs?: Permission;
};

/** What a feature's `routes.tsx` exports. */
export type Feature = { routes: RouteObject[]; nav?: NavItem[] };

/** A route's `lazy`, for a module whose default export is the page. */
export const page = (load: () => Promise<{ default: ComponentType }>) => async () => ({
  Component: (await load()).default,
});
