import { Table2 } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/datasets", lazy: page(() => import("./Datasets")) },
  {
    path: "/datasets/:dataset",
    lazy: page(() => import("./Dataset")),
    children: [
      { index: true, lazy: page(() => import("./Cases")) },
      { path: "drafts", lazy: page(() => import("./Drafts")) },
      { path: "results", lazy: page(() => import("./DatasetResults")) },
      { path: "review", lazy: page(() => import("./Review")) },
      { path: "versions", lazy: page(() => import("./Versions")) },
      { path: "settings", lazy: page(() => import("./Settings")) },
    ],
  },
];

export const nav: NavItem[] = [
  { label: "Datasets", to: "/datasets", icon: Table2, group: "Quality", order: 30 },
];
