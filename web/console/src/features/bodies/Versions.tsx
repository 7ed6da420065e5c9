import { Undo2 } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import {
  Badge,
  Button,
  Card,
  Code,
  Diff,
  DiffLayout,
  FormDialog,
  Loaded,
  Pager,
  Time,
  usePaging,
  useParam,
} from "@/ui";
import { useBody } from "./Body";
import { UpdateBody } from "./Editor";
import { useKind } from "./kinds";
import "./bodies.css";

const Query = graphql(`
  query BodyVersions($id: ID!, $old: Int!, $new: Int!, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on VersionedText {
        diff(old: $old, new: $new) { ...DiffLine }
        versions(first: $first, after: $after) {
          totalCount pageInfo { hasNextPage endCursor }
          nodes { number description body createdAt author { name } }
        }
      }
    }
  }
`);

export default function Versions() {
  const file = useBody();
  const [chosen, choose] = useParam("version");
  const number = Math.min(Math.max(Number.parseInt(chosen, 10) || file.version, 1), file.version);
  const paging = usePaging(null, 10);
  const live = useLive(Query, {
    id: file.id,
    old: Math.max(number - 1, 1),
    new: number,
    ...paging.variables,
  });
  return (
    <Loaded live={live}>
      {({ node }) => {
        if (node?.__typename !== "Skill" && node?.__typename !== "ContextFile") return null;
        const shown = node.versions.nodes.find((each) => each.number === number);
        return (
          <div className="with-aside">
            <Card
              title={number > 1 ? `What version ${number} changed` : "Version 1"}
              actions={
                <>
                  {number > 1 && <DiffLayout />}
                  {shown && number < file.version && file.mayEdit && <Restore earlier={shown} />}
                </>
              }
            >
              {number === 1 && shown ? <Code value={shown.body} /> : <Diff lines={node.diff} />}
            </Card>
            <Card flush>
              <ul className="list" aria-label="Versions">
                {node.versions.nodes.map((each) => (
                  <li
                    key={each.number}
                    className={each.number === number ? "bodies-chosen" : undefined}
                  >
                    <div className="row between">
                      <button
                        type="button"
                        className="row-link"
                        aria-current={each.number === number}
                        onClick={() => choose(`${each.number}`)}
                      >
                        Version {each.number}
                      </button>
                      {each.number === file.version && <Badge>In use</Badge>}
                    </div>
                    <p className="muted small">
                      {each.author.name} · <Time at={each.createdAt} />
                    </p>
                  </li>
                ))}
              </ul>
              <Pager paging={paging} of={node.versions} />
            </Card>
          </div>
        );
      }}
    </Loaded>
  );
}

function Restore({
  earlier: { number, description, body },
}: {
  earlier: { number: number; description: string; body: string };
}) {
  const { isSkill } = useKind();
  const { id, version } = useBody();
  const [open, setOpen] = useState(false);
  const restore = useAction(UpdateBody, {
    inline: true,
    done: `The text of version ${number} is in use again`,
  });
  return (
    <>
      <Button small icon={Undo2} onClick={() => setOpen(true)}>
        Restore
      </Button>
      {open && (
        <FormDialog
          title={`Restore version ${number}?`}
          description="It is saved as a new version, which agents read at their next run."
          submit="Restore"
          action={restore}
          onClose={() => setOpen(false)}
          onSubmit={() => restore.run({ isSkill, id, version, description, body })}
        />
      )}
    </>
  );
}
