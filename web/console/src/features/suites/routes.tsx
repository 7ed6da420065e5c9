import { ShieldCheck } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/suites", lazy: page(() => import("./Suites")) },
  { path: "/suites/:id", lazy: page(() => import("./Suite")) },
];

export const nav: NavItem[] = [
  { label: "Suites", to: "/suites", icon: ShieldCheck, group: "Quality", order: 40 },
];
