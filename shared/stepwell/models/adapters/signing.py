"""Signs Bedrock requests with the role that the process runs as."""

import re

from aiobotocore.session import AioSession
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import BotoCoreError

from stepwell.models.errors import BadKey

_REGION = re.compile(r"bedrock-runtime(?:-fips)?\.([a-z0-9-]+)\.")


class RoleSigner:
    def __init__(self) -> None:
        self._session: AioSession | None = None

    async def sign(self, url: str, content: bytes) -> dict[str, str]:
        session = self._session = self._session or AioSession()
        problem = BadKey("There is no AWS role to sign with. Give the endpoint a Bedrock API key.")
        try:
            if (credentials := await session.get_credentials()) is None:
                raise problem
            frozen = await credentials.get_frozen_credentials()
        except BotoCoreError:
            raise problem from None
        named = _REGION.search(url)
        region = named[1] if named else session.get_config_variable("region") or "us-east-1"
        request = AWSRequest("POST", url, {"Content-Type": "application/json"}, content)
        SigV4Auth(frozen, "bedrock", region).add_auth(request)
        return dict(request.headers.items())
