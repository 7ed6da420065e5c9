import { graphql, useAction } from "@/api";
import { plural } from "@/lib/format";
import { FormDialog, Input, Textarea } from "@/ui";

const CreateSkill = graphql(`
  mutation SuggestionCreateSkill($id: ID!, $name: String!, $description: String!, $body: String!) {
    suggestionCreateSkill(id: $id, name: $name, description: $description, body: $body) {
      userErrors { code field message }
    }
  }
`);

type Props = {
  id: string;
  skill: { name: string; description: string; body: string; answers: number };
  onClose: () => void;
};

export function SkillDialog({ id, skill, onClose }: Props) {
  const create = useAction(CreateSkill, {
    inline: true,
    done: "Skill created and added to the draft",
  });
  return (
    <FormDialog
      size="wide"
      title="Create skill"
      description={`Based on ${plural(skill.answers, "answer")}. It joins the library and the draft, and no published version.`}
      submit="Create skill"
      action={create}
      onClose={onClose}
      onSubmit={({ text }) =>
        create.run({ id, name: text("name"), description: text("description"), body: text("body") })
      }
    >
      <Input label="Name" name="name" required defaultValue={skill.name} />
      <Input label="When to load it" name="description" required defaultValue={skill.description} />
      <Textarea mono label="Instructions" name="body" required rows={8} defaultValue={skill.body} />
    </FormDialog>
  );
}
