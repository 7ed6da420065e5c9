import { Activity } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/activity", lazy: page(() => import("./Activity")) },
  { path: "/activity/:id", lazy: page(() => import("./Run")) },
];

export const nav: NavItem[] = [
  { label: "Activity", to: "/activity", icon: Activity, group: "Work", order: 20 },
];
