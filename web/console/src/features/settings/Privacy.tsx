import { Download, Eraser } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { download } from "@/lib/files";
import { plural } from "@/lib/format";
import { Button, Card, Form, FormDialog, Input, Loaded, Notice, Select } from "@/ui";

const Overview = graphql(`
  query Privacy {
    viewer { organisation { retentionDays } }
    members(first: 1000) { nodes { id name isProgram } }
  }
`);

const Preview = graphql(`
  query ErasurePreview($endUser: String, $member: ID) {
    erasurePreview(endUser: $endUser, member: $member) { runs ratings cases withdrawn }
  }
`);

const Erase = graphql(`
  mutation PersonErase($endUser: String, $member: ID) {
    personErase(endUser: $endUser, member: $member) { erasure { accepted } userErrors { code field message } }
  }
`);

const Export = graphql(`
  mutation PersonExport($endUser: String, $member: ID) {
    personExport(endUser: $endUser, member: $member) { data userErrors { code field message } }
  }
`);

const SetRetention = graphql(`
  mutation RetentionSet($days: Int) { retentionSet(days: $days) { userErrors { code field message } } }
`);

type Who = { endUser?: string; member?: string };
type Member = { id: string; name: string; isProgram: boolean };

export default function Privacy() {
  return (
    <Loaded live={useLive(Overview, {})}>
      {({ viewer, members }) => (
        <div className="stack loose measure">
          <Retention days={viewer?.organisation.retentionDays ?? null} />
          <PersonalData members={members.nodes.filter((each) => !each.isProgram)} />
        </div>
      )}
    </Loaded>
  );
}

function Retention({ days }: { days: number | null }) {
  const save = useAction(SetRetention, { done: "Retention saved", inline: true });
  return (
    <Card title="Retention" description="Older runs are deleted. Cases, results and costs stay.">
      <Form action={save} onSubmit={({ number }) => save.run({ days: number("days") })}>
        <Input
          key={days}
          label="Days to keep runs"
          hint="Leave it empty to keep them for ever."
          name="days"
          type="number"
          min={1}
          defaultValue={days ?? ""}
        />
        <div>
          <Button type="submit" variant="primary" pending={save.pending}>
            Save
          </Button>
        </div>
      </Form>
    </Card>
  );
}

function PersonalData({ members }: { members: Member[] }) {
  const [who, setWho] = useState<Who>({});
  const [confirming, setConfirming] = useState(false);
  const [accepted, setAccepted] = useState<readonly string[]>([]);
  const exporting = useAction(Export);
  const name = members.find(({ id }) => id === who.member)?.name ?? who.endUser;
  const save = async () => {
    const payload = await exporting.run(who);
    if (payload) download("person.json", JSON.stringify(payload.data, null, 2));
  };
  return (
    <Card title="A person's data" description="Their runs and ratings, and all text made of them.">
      <div className="stack">
        <Select
          label="Who"
          value={who.member ?? ""}
          onChange={({ target }) => setWho(target.value ? { member: target.value } : {})}
          options={[
            { value: "", label: "An end user" },
            ...members.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
        {!who.member && (
          <Input
            label="End user"
            hint="Exactly as runs name them."
            value={who.endUser ?? ""}
            onChange={({ target }) => setWho({ endUser: target.value })}
          />
        )}
        <div className="row">
          <Button icon={Download} disabled={!name} pending={exporting.pending} onClick={save}>
            Export
          </Button>
          <Button icon={Eraser} disabled={!name} onClick={() => setConfirming(true)}>
            Erase
          </Button>
        </div>
        {accepted.length > 0 && (
          <Notice tone="warn">
            These were accepted, so their wording stays. Read them: {accepted.join(", ")}
          </Notice>
        )}
      </div>
      {confirming && name && (
        <Confirm
          who={who}
          name={name}
          onErased={setAccepted}
          onClose={() => setConfirming(false)}
        />
      )}
    </Card>
  );
}

type ConfirmProps = {
  who: Who;
  name: string;
  onErased: (accepted: readonly string[]) => void;
  onClose: () => void;
};

function Confirm({ who, name, onErased, onClose }: ConfirmProps) {
  const preview = useLive(Preview, who, { when: () => false });
  const erase = useAction(Erase, { done: "Erased", inline: true, leaving: true });
  const submit = async () => {
    const payload = await erase.run(who);
    onErased(payload?.erasure?.accepted ?? []);
    return payload;
  };
  return (
    <FormDialog
      title={`Erase ${name}?`}
      description="This cannot be undone. Costs and measured results stay."
      submit="Erase for good"
      danger
      action={erase}
      onClose={onClose}
      onSubmit={submit}
    >
      <Loaded live={preview}>
        {({ erasurePreview: found }) => (
          <p>
            It removes {plural(found.runs, "run")}, {plural(found.ratings, "rating")},{" "}
            {plural(found.cases, "case")} and {plural(found.withdrawn, "unaccepted change")}.
          </p>
        )}
      </Loaded>
    </FormDialog>
  );
}
