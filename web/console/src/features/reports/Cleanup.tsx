import { Trash2 } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { ReportCleanupMode } from "@/gql/graphql";
import { Button, Checkbox, FormDialog, useParam, type Values } from "@/ui";
import { nameOf, type Selector } from "./selector";

const Clean = graphql(`
  mutation ReportsCleanup($mode: ReportCleanupMode!, $type: EvalType!, $scope: String, $genre: String, $allScopes: Boolean!) {
    reportsCleanup(mode: $mode, type: $type, scope: $scope, genre: $genre, allScopes: $allScopes) {
      deleted
      userErrors { code field message }
    }
  }
`);

export function Cleanup({
  selector,
  onDone,
}: {
  selector: Selector;
  onDone: (deleted: number) => void;
}) {
  const [open, setOpen] = useState(false);
  const [reportScope] = useParam("report_scope");
  const clean = useAction(Clean, { inline: true });
  const submit = async (values: Values) => {
    const cleaned = await clean.run({
      ...selector,
      mode: values.text("mode") as ReportCleanupMode,
      allScopes: values.text("scopes") === "all",
    });
    if (cleaned) onDone(cleaned.deleted ?? 0);
    return cleaned;
  };
  return (
    <>
      <Button icon={Trash2} onClick={() => setOpen(true)}>
        Clean up
      </Button>
      {open && (
        <FormDialog
          danger
          title={`Clean up ${selector.type.toLowerCase()} reports`}
          description="Their eval runs stay."
          submit="Delete reports"
          action={clean}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <fieldset className="stack tight">
            <legend>What to delete</legend>
            <Checkbox
              type="radio"
              name="mode"
              value="TRIM"
              defaultChecked
              label="Older reports"
              hint="Keeps the newest of each scope and genre."
            />
            <Checkbox type="radio" name="mode" value="DELETE_ALL" label="The whole history" />
          </fieldset>
          <fieldset className="stack tight">
            <legend>Where</legend>
            <Checkbox
              type="radio"
              name="scopes"
              value="this"
              defaultChecked={reportScope !== "all"}
              label={`Reports named “${nameOf(selector)}”`}
              hint={!selector.genre && "In any genre."}
            />
            <Checkbox
              type="radio"
              name="scopes"
              value="all"
              defaultChecked={reportScope === "all"}
              label="Every scope and genre"
            />
          </fieldset>
        </FormDialog>
      )}
    </>
  );
}
