"""What an HR system's job titles and statuses mean, where that is plain. The rest are asked."""

import re

from trainer.sheets.questions import squeezed
from trainer.store.people import DEALER_ONLY, Role

TITLE = "title"
"""The topic of a question about a job title. Its answer is roles in words, or IGNORE."""
STATUS = "status"
"""The topic of a question about a status. Its answer is ACTIVE or LEFT."""
ACTIVE, LEFT = "active", "left"

_ROLES = {role.value: role for role in Role} | {"administrator": Role.ADMIN}
_DEALER = re.compile(r"\b(dealer|croupier)s?\b")
# Named in full, so that a housekeeping supervisor is not given the dealers' records.
_SUPERVISOR = re.compile(r"(casino|gaming|tables?|games?|floor)+supervisor")
_STATUSES = {
    ACTIVE: re.compile(
        r"(active|current|employed|enrolled|(full|part).?time|on.?call|probation(ary)?|trainee"
        r"|(new |re)?hired?|seasonal|temporary)\b"
    ),
    LEFT: re.compile(
        r"(terminated|termed|inactive|deactivated|left|leaver|former|resigned|quit|retired"
        r"|separated|dismissed|fired|deceased)\b"
    ),
}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def named_roles(text: str) -> frozenset[Role] | None:
    """The roles that the text lists by name, or None if it has any other word.

    >>> sorted(role.value for role in named_roles("Pit Boss & dealers")), named_roles("boss")
    (['dealer', 'pit_boss'], None)
    """
    text = re.sub(r"pit[\W_]*boss(es)?", Role.PIT_BOSS.value, text.casefold())
    words = [
        word.removesuffix("s") if word not in _ROLES else word for word in re.findall(r"\w+", text)
    ]
    if any(word not in _ROLES and word != "and" for word in words):
        return None
    return frozenset(_ROLES[word] for word in words if word in _ROLES) or DEALER_ONLY


def roles_of_title(title: str) -> frozenset[Role] | None:
    """The roles that a job title plainly means, or None.

    Only "Pit Boss" itself is a pit boss. No title is an admin, since "Admin" may be a clerk.
    """
    if roles := named_roles(title):
        return None if Role.ADMIN in roles else roles
    if _DEALER.search(title.casefold()):
        return DEALER_ONLY
    return frozenset({Role.SUPERVISOR}) if _SUPERVISOR.fullmatch(squeezed(title)) else None


def meaning_of_status(status: str, heading: str = "") -> str:
    """ACTIVE, LEFT, or "" if it is not plain. A yes or no answers the column's heading.

    >>> meaning_of_status("No", "Active?"), meaning_of_status("No", "Status")
    ('left', '')
    """
    word = status.casefold()
    if word in _YES or word in _NO:
        meaning = (
            meaning_of_status(heading.casefold().removeprefix("is").strip(" _")) if heading else ""
        )
        return meaning if word in _YES else {ACTIVE: LEFT, LEFT: ACTIVE}.get(meaning, "")
    found = [meaning for meaning, words in _STATUSES.items() if words.match(word)]
    # "Full-time, terminated" starts well, and "Not terminated" does not start at all.
    if found == [ACTIVE] and _STATUSES[LEFT].search(word):
        return ""
    return found[0] if found else ""
