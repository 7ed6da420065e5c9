import { FlaskConical } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/evals", lazy: page(() => import("./EvalRuns")) },
  { path: "/evals/:id", lazy: page(() => import("./EvalRun")) },
];

export const nav: NavItem[] = [
  { label: "Evals", to: "/evals", icon: FlaskConical, group: "Quality", order: 35 },
];
