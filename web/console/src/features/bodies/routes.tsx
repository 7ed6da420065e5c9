import { FileText, Puzzle } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = ["/skills", "/context-files"].flatMap((path) => [
  { path, lazy: page(() => import("./Bodies")) },
  {
    path: `${path}/:name`,
    lazy: page(() => import("./Body")),
    children: [
      { index: true, lazy: page(() => import("./Editor")) },
      { path: "improve", lazy: page(() => import("./Improve")) },
      { path: "versions", lazy: page(() => import("./Versions")) },
    ],
  },
]);

export const nav: NavItem[] = [
  { label: "Skills", to: "/skills", icon: Puzzle, group: "Library", order: 70 },
  { label: "Context files", to: "/context-files", icon: FileText, group: "Library", order: 80 },
];
