import { Stamp } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/approvals", lazy: page(() => import("./Approvals")) },
];

export const nav: NavItem[] = [
  {
    label: "Approvals",
    to: "/approvals",
    icon: Stamp,
    group: "Work",
    order: 25,
    needs: "APPROVALS_DECIDE",
  },
];
