import { LayoutDashboard } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [{ index: true, lazy: page(() => import("./Dashboard")) }];

export const nav: NavItem[] = [
  { label: "Dashboard", to: "/", icon: LayoutDashboard, group: "Work", order: 0 },
];
