import { Bot } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/agents", lazy: page(() => import("./AgentList")) },
  {
    path: "/agents/:agent",
    lazy: page(() => import("./AgentPage")),
    children: [
      { index: true, lazy: page(() => import("./build/Build")) },
      { path: "test", lazy: page(() => import("./chat/Chat")) },
      { path: "evals", lazy: page(() => import("./Evals")) },
      { path: "gaps", lazy: page(() => import("../gaps/Gaps")) },
      { path: "history", lazy: page(() => import("./History")) },
      { path: "environments", lazy: page(() => import("./Environments")) },
      { path: "budgets", lazy: page(() => import("./Budgets")) },
      { path: "improve/new", lazy: page(() => import("../sessions/StartDialog")) },
    ],
  },
  { path: "/agents/:agent/improve/:session", lazy: page(() => import("../sessions/Wizard")) },
];

export const nav: NavItem[] = [
  { label: "Agents", to: "/agents", icon: Bot, group: "Work", order: 10 },
];
