import { DraftingCompass } from "lucide-react";
import type { RouteObject } from "react-router";
import { type NavItem, page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/architect/:chat?", lazy: page(() => import("./Architect")) },
];

export const nav: NavItem[] = [
  {
    label: "Architect",
    to: "/architect",
    icon: DraftingCompass,
    group: "Work",
    order: 15,
    needs: "ASSISTANT_USE",
  },
];
