import { Navigate, type RouteObject } from "react-router";
import { page } from "@/app/feature";

export const routes: RouteObject[] = [
  {
    path: "/settings",
    lazy: page(() => import("./Settings")),
    children: [
      { index: true, element: <Navigate replace to="account" /> },
      { path: "account", lazy: page(() => import("./Account")) },
      { path: "notifications", lazy: page(() => import("./Preferences")) },
      { path: "organisation", lazy: page(() => import("./Organisation")) },
      { path: "members", lazy: page(() => import("./Members")) },
      { path: "keys", lazy: page(() => import("./Keys")) },
      { path: "models", lazy: page(() => import("./Models")) },
      { path: "connections", lazy: page(() => import("./Connections")) },
      { path: "webhooks", lazy: page(() => import("./Webhooks")) },
      { path: "budgets", lazy: page(() => import("./Budgets")) },
      { path: "privacy", lazy: page(() => import("./Privacy")) },
      { path: "audit", lazy: page(() => import("./Audit")) },
    ],
  },
];
