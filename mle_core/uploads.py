"""A visitor's file, held in memory under a token that only their tab knows."""

import secrets
from typing import NamedTuple

from mle_core import jobs

#: The tab's own key for the token.
UPLOAD = "_upload"


class Upload(NamedTuple):
    name: str
    content: bytes


class UploadLost(Exception):
    """The file has been freed. The tab still has it, and sends it again."""


def hold(upload: Upload) -> str:
    token = secrets.token_urlsafe()
    jobs.private.put(token, upload)
    return token


def held(token: str) -> Upload:
    if not isinstance(upload := jobs.private.get(token), Upload):
        raise UploadLost
    return upload
