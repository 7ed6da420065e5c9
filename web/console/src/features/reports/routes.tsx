import { ClipboardList } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [{ path: "/reports", lazy: page(() => import("./Reports")) }];

export const nav: NavItem[] = [
  {
    label: "Reports",
    to: "/reports",
    icon: ClipboardList,
    group: "Quality",
    order: 50,
    needs: "REPORTS_MANAGE",
  },
];
