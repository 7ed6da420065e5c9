import type { RouteObject } from "react-router";
import { page } from "@/app/feature";

export const routes: RouteObject[] = [
  { path: "/notifications", lazy: page(() => import("./Notifications")) },
];
