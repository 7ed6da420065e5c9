"""The sending of e-mail, and the upkeep of inboxes."""

from services.access.invitations import Invited
from services.notifications import inbox, mail
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={Invited: [mail.send_invitation]},
    jobs={mail.JOB: JobKind(mail.send, mail.halt)},
    upkeep=[mail.retry_due, inbox.prune],
)
