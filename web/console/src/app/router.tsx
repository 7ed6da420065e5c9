import { createBrowserRouter, useRouteError } from "react-router";
import { Button, Empty, Loading, NotFound } from "@/ui";
import { page } from "./feature";
import { features } from "./features";
import { SignedIn } from "./SignedIn";

function Crashed() {
  console.error(useRouteError());
  return (
    <Empty
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      The connection may have dropped, or Redraft may have been updated since you opened it.
    </Empty>
  );
}

const pages = [
  ...features.flatMap((each) => each.routes),
  { path: "*", element: <NotFound what="page" /> },
];

export const router = createBrowserRouter([
  {
    ErrorBoundary: Crashed,
    HydrateFallback: Loading,
    children: [
      { path: "/sign-in", lazy: page(() => import("@/features/auth/SignIn")) },
      { path: "/setup", lazy: page(() => import("@/features/auth/Setup")) },
      { path: "/invite", lazy: page(() => import("@/features/auth/Invite")) },
      { path: "/reset", lazy: page(() => import("@/features/auth/Reset")) },
      { Component: SignedIn, children: [{ ErrorBoundary: Crashed, children: pages }] },
    ],
  },
]);
