import { useEffect, useState } from "react";
import { Navigate, useLocation } from "react-router";
import { useLive } from "@/api";
import { followChanges } from "@/api/changes";
import { checkSignIn, csrfToken, UNREACHABLE } from "@/api/client";
import { Viewer, ViewerContext } from "@/api/viewer";
import { Failed, Loaded, Loading } from "@/ui";
import { Shell } from "./Shell";

let following = false;

/** Shows the shell to whoever is signed in, and sends anyone else to sign in first. */
export function SignedIn() {
  const token = csrfToken.useValue();
  const { pathname, search } = useLocation();
  const [unreachable, setUnreachable] = useState(false);
  useEffect(() => {
    void checkSignIn().then((asked) => setUnreachable(!asked));
  }, []);

  if (token) return <WithViewer />;
  if (unreachable) return <Failed problem={UNREACHABLE} retry={() => location.reload()} />;
  if (token === undefined) return <Loading />;
  const next = pathname === "/" ? "" : `?next=${encodeURIComponent(pathname + search)}`;
  return <Navigate replace to={`/sign-in${next}`} />;
}

function WithViewer() {
  const live = useLive(
    Viewer,
    {},
    { when: ({ topic }, { viewer }) => topic === viewer.organisation.id },
  );
  const cursor = live.data?.cursor;
  useEffect(() => {
    if (!cursor || following) return;
    following = true;
    followChanges(cursor);
  }, [cursor]);

  return (
    <Loaded live={live}>
      {({ viewer }) => (
        <ViewerContext value={viewer}>
          <Shell />
        </ViewerContext>
      )}
    </Loaded>
  );
}
