import { Lock, Users, X } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { GrantLevel, SharingFragment, Visibility } from "@/gql/graphql";
import { Avatar } from "./Badge";
import { Button, IconButton } from "./Button";
import { Disclosure } from "./Card";
import { Dialog } from "./Dialog";
import { type Option, Select } from "./Fields";
import { Form } from "./Form";
import { Loaded, NotFound } from "./States";

graphql(`
  fragment Sharing on Resource {
    id visibility canShare
    owner { id name }
    grants { level member { id name } }
  }
`);

const Sharing = graphql(`
  query Sharing($id: ID!) {
    node(id: $id) { ...Sharing }
    members(first: 1000) { nodes { id name } }
  }
`);

const SetVisibility = graphql(`
  mutation SharingVisibility($id: ID!, $visibility: Visibility!) {
    resourceVisibilitySet(id: $id, visibility: $visibility) { userErrors { code field message } }
  }
`);

const SetGrant = graphql(`
  mutation SharingGrant($id: ID!, $member: ID!, $level: GrantLevel!) {
    resourceGrantSet(id: $id, member: $member, level: $level) { userErrors { code field message } }
  }
`);

const RemoveGrant = graphql(`
  mutation SharingRemove($id: ID!, $member: ID!) {
    resourceGrantRemove(id: $id, member: $member) { userErrors { code field message } }
  }
`);

const Transfer = graphql(`
  mutation SharingTransfer($id: ID!, $member: ID!) {
    resourceTransfer(id: $id, member: $member) { userErrors { code field message } }
  }
`);

const VISIBILITIES = [
  { value: "ORGANISATION", label: "Everyone in the organisation" },
  { value: "PRIVATE", label: "Only the people below" },
];

const LEVELS = [
  { value: "READ", label: "Can view" },
  { value: "USE", label: "Can use" },
  { value: "EDIT", label: "Can edit" },
];

/** Opens the sharing of an agent, dataset, knowledge base, skill or context file. */
export function ShareButton({
  resource,
}: {
  resource: { id: string; name: string; visibility?: Visibility };
}) {
  const [open, setOpen] = useState(false);
  const live = useLive(Sharing, { id: resource.id }, { pause: !open });
  return (
    <>
      <Button icon={resource.visibility === "PRIVATE" ? Lock : Users} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && (
        <Dialog title={`Share ${resource.name}`} onClose={() => setOpen(false)}>
          <Loaded live={live}>
            {({ node, members }) =>
              node && "canShare" in node ? (
                <Access resource={node as SharingFragment} members={members.nodes} />
              ) : (
                <NotFound what="resource" />
              )
            }
          </Loaded>
        </Dialog>
      )}
    </>
  );
}

function Access({
  resource,
  members,
}: {
  resource: SharingFragment;
  members: { id: string; name: string }[];
}) {
  const { id, owner, grants, canShare } = resource;
  const setVisibility = useAction(SetVisibility);
  const grant = useAction(SetGrant);
  const remove = useAction(RemoveGrant);
  const others = members
    .filter((each) => each.id !== owner.id)
    .map((each) => ({ value: each.id, label: each.name }));
  const ungranted = others.filter(({ value }) => !grants.some((each) => each.member.id === value));
  return (
    <>
      <Select
        label="Who can see it"
        hint="Owners, admins, builders and operators see everything."
        options={VISIBILITIES}
        value={resource.visibility}
        disabled={!canShare}
        onChange={(event) =>
          setVisibility.run({ id, visibility: event.target.value as Visibility })
        }
      />
      <ul className="stack tight">
        <li className="row">
          <Avatar name={owner.name} /> <span className="grow">{owner.name}</span>
          <span className="muted">Owner</span>
        </li>
        {grants.map(({ member, level }) => (
          <li key={member.id} className="row">
            <Avatar name={member.name} /> <span className="grow">{member.name}</span>
            <Select
              hideLabel
              label={`Access of ${member.name}`}
              options={LEVELS}
              value={level}
              disabled={!canShare}
              onChange={(event) =>
                grant.run({ id, member: member.id, level: event.target.value as GrantLevel })
              }
            />
            {canShare && (
              <IconButton
                icon={X}
                label={`Remove ${member.name}`}
                onClick={() => remove.run({ id, member: member.id })}
              />
            )}
          </li>
        ))}
      </ul>
      {canShare && ungranted.length > 0 && (
        <Form
          onSubmit={(values) =>
            grant.run({
              id,
              member: values.text("member"),
              level: values.text("level") as GrantLevel,
            })
          }
        >
          <div className="row">
            <div className="grow">
              <Select hideLabel label="Member" name="member" options={ungranted} />
            </div>
            <Select hideLabel label="Access" name="level" options={LEVELS} />
            <Button type="submit" pending={grant.pending}>
              Add
            </Button>
          </div>
        </Form>
      )}
      {canShare && others.length > 0 && <NewOwner id={id} members={others} />}
    </>
  );
}

function NewOwner({ id, members }: { id: string; members: Option[] }) {
  const transfer = useAction(Transfer, { done: "Ownership transferred" });
  return (
    <Disclosure summary="Transfer ownership">
      <Form onSubmit={(values) => transfer.run({ id, member: values.text("member") })}>
        <div className="row">
          <div className="grow">
            <Select hideLabel label="New owner" name="member" options={members} />
          </div>
          <Button type="submit" pending={transfer.pending}>
            Transfer
          </Button>
        </div>
      </Form>
    </Disclosure>
  );
}
