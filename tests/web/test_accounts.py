import pytest

from tests.web.browser import PASSWORD, Browser, join, set_up, sign_in
from tests.web.serving import live

__all__ = ["live"]


@pytest.fixture
def ann(live, store):
    return set_up(live, store)


def id_of(person):
    return person.viewer("member { id }")["member"]["id"]


def move_to_new_organisation(owner):
    other = owner.do("organisationCreate", "organisation { id }", name="Bank")["id"]
    owner.csrf = owner.do("organisationSwitch", "viewer { csrfToken }", id=other)["csrfToken"]
    return other


def test_an_invitation_gives_its_role_once(live, ann):
    link = ann.do("invitationCreate", "link", email="Bob@example.com", role="BUILDER")
    bob = Browser(live)

    assert link.startswith("/invite#token=")
    shown = bob.follow(link, "invitation").json()
    assert shown == {"organisation": "Shop", "email": "bob@example.com", "role": "BUILDER"}
    bob.follow(link, "invite", name="Bob", password=PASSWORD)

    assert bob.viewer("role") == {"role": "BUILDER"}
    assert Browser(live).follow(link, "invite", name="Eve", password=PASSWORD).status_code == 403
    assert ann.query("{ invitations { totalCount } }")["invitations"] == {"totalCount": 0}
    assert (
        ann.refusal("invitationCreate", email="bob@example.com", role="ADMIN")["code"] == "CONFLICT"
    )


def test_an_invitation_ends_when_revoked_or_replaced_or_its_inviter_is_demoted(live, ann):
    bob = join(ann, "bob", "ADMIN")

    def invite(inviter, name):
        email = f"{name}@example.com"
        return inviter.do("invitationCreate", "link invitation { id }", email=email, role="ADMIN")

    ended = [invite(ann, "revoked"), invite(ann, "replaced"), invite(bob, "friend")]
    ann.do("invitationRevoke", id=ended[0]["invitation"]["id"])
    kept = invite(ann, "replaced")
    ann.do("memberUpdate", id=id_of(bob), role="BUILDER")

    opened = [Browser(live).follow(each["link"], "invitation") for each in (*ended, kept)]
    assert [each.status_code for each in opened] == [403, 403, 403, 200]


def test_an_invitation_opens_an_existing_account_only_with_its_password(live, ann):
    bob = join(ann, "bob", "VIEWER")
    move_to_new_organisation(ann)
    link = ann.do("invitationCreate", "link", email="bob@example.com", role="ADMIN")

    assert Browser(live).follow(link, "invite", name="B", password="x" * 12).status_code == 403
    assert bob.follow(link, "invite", name="Bob", password=PASSWORD).status_code == 200

    assert bob.viewer("role organisations { name }") == {
        "role": "ADMIN",
        "organisations": [{"name": "Shop"}, {"name": "Bank"}],
    }


def test_switching_organisation_is_remembered_and_stops_a_stale_tab(live, ann):
    stale = ann.csrf
    key = ann.do("keyCreate", "secret", name="script")
    move_to_new_organisation(ann)

    assert ann.query("{ members { totalCount } }")["members"] == {"totalCount": 1}
    assert sign_in(live).viewer("organisation { name }") == {"organisation": {"name": "Bank"}}
    by_key = live.post("{ viewer { organisations { name } } }", key=key).json()["data"]
    assert by_key["viewer"]["organisations"] == [{"name": "Shop"}]
    ann.csrf = stale
    assert ann.post("{ cursor }").status_code == 403


def test_only_owners_create_organisations_and_only_members_enter_them(ann):
    bob = join(ann, "bob", "ADMIN")
    bank = move_to_new_organisation(ann)

    assert bob.refusal("organisationCreate", name="Mine")["code"] == "FORBIDDEN"
    assert bob.refusal("organisationSwitch", id=bank)["code"] == "NOT_FOUND"


def test_a_new_password_ends_sign_ins_in_other_organisations(live, ann):
    in_shop = sign_in(live)
    move_to_new_organisation(ann)

    ann.do("passwordChange", current=PASSWORD, password="another made-up password")

    assert not in_shop.signed_in


def test_an_organisation_always_has_a_person_as_its_owner(ann):
    ann.do("programCreate", name="robot", role="OWNER")

    assert ann.refusal("memberUpdate", id=id_of(ann), role="ADMIN")["code"] == "CONFLICT"
    assert ann.refusal("memberRemove", id=id_of(ann))["code"] == "CONFLICT"
    join(ann, "bob", "OWNER")
    ann.do("memberRemove", id=id_of(ann))
    assert not ann.signed_in


def test_nobody_raises_themselves_or_changes_someone_above_them(ann):
    bob, cy = join(ann, "bob", "ADMIN"), join(ann, "cy", "BUILDER")

    refusals = [
        bob.refusal("memberUpdate", id=id_of(bob), role="OWNER"),
        bob.refusal("memberUpdate", id=id_of(ann), role="VIEWER"),
        bob.refusal("memberRemove", id=id_of(ann)),
        bob.refusal("invitationCreate", email="bob2@example.com", role="OWNER"),
        bob.refusal("programCreate", name="robot", role="OWNER"),
        bob.refusal("keyCreate", name="as Ann", program=id_of(ann)),
        bob.refusal("keyCreate", name="as Cy", program=id_of(cy)),
        cy.refusal("memberUpdate", id=id_of(cy), knowledgeAdmin=True),
        cy.refusal("memberRemove", id=id_of(bob)),
    ]

    assert {each["code"] for each in refusals} == {"FORBIDDEN"}


def test_a_new_role_holds_at_once_and_the_extra_role_adds_reports(ann):
    bob = join(ann, "bob", "BUILDER")

    ann.do("memberUpdate", id=id_of(bob), role="VIEWER", knowledgeAdmin=True)

    assert bob.viewer("role permissions") == {"role": "VIEWER", "permissions": ["REPORTS_MANAGE"]}


def test_removal_ends_sign_ins_and_keys_but_keeps_the_name(live, ann):
    bob = join(ann, "bob", "BUILDER")
    member, key = id_of(bob), bob.do("keyCreate", "secret", name="script")

    ann.do("memberRemove", id=member)

    assert not bob.signed_in
    assert live.post("{ cursor }", key=key).status_code == 401
    assert bob.auth("sign-in", email="bob@example.com", password=PASSWORD).status_code == 403
    assert ann.node(member, "Member", "name") == {"name": "bob"}
    assert id_of(join(ann, "bob", "VIEWER")) != member


def test_addresses_are_shown_to_their_person_and_to_admins(ann):
    bob = join(ann, "bob", "BUILDER")

    def seen_by(person):
        members = person.query("{ members { nodes { email } } }")["members"]["nodes"]
        return [each["email"] for each in members if each["email"]]

    assert seen_by(ann) == ["ann@example.com", "bob@example.com"]
    assert seen_by(bob) == ["bob@example.com"]
