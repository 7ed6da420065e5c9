import { createContext, use } from "react";
import { graphql } from "@/gql";
import type { Permission, ViewerQuery } from "@/gql/graphql";

export const Viewer = graphql(`
  query Viewer {
    cursor
    viewer {
      role
      permissions
      member { id name email }
      organisation { id name }
      organisations { id name }
    }
  }
`);

export const ViewerContext = createContext<ViewerQuery["viewer"] | null>(null);

/** Who is signed in. `can` is for the whole organisation; a resource has its own `permissions`. */
export function useViewer() {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("Only pages inside the shell have a viewer.");
  return { ...viewer, can: (permission: Permission) => viewer.permissions.includes(permission) };
}
