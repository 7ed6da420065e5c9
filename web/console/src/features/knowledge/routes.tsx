import { BookOpen } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/knowledge", lazy: page(() => import("./Bases")) },
  {
    path: "/knowledge/:base",
    lazy: page(() => import("./Base")),
    children: [
      { index: true, lazy: page(() => import("./Documents")) },
      { path: "search", lazy: page(() => import("./Search")) },
      { path: "settings", lazy: page(() => import("./Settings")) },
    ],
  },
];

export const nav: NavItem[] = [
  { label: "Knowledge", to: "/knowledge", icon: BookOpen, group: "Library", order: 60 },
];
