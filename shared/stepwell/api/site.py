"""Serves the built web app. Any path that names no file is one of its own routes."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from stepwell.errors import Unavailable
from stepwell.wiring.core import Core

BUILT = Path(__file__).parents[1] / "web"


class Site(StaticFiles):
    def __init__(self, core: Core) -> None:
        super().__init__(directory=BUILT, check_dir=False)
        self._core = core

    async def check_config(self) -> None:
        if not BUILT.is_dir():
            raise Unavailable("The web app isn't built. Run `make setup`.")

    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            response = await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code != 404 or path.startswith("assets/"):
                raise
            response = await super().get_response("index.html", scope)
        hashed = path.startswith("assets/")
        response.headers.update(
            {
                "Cache-Control": "public, max-age=31536000, immutable" if hashed else "no-cache",
                "Content-Security-Policy": await self._policy(),
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
        )
        return response

    async def _policy(self) -> str:
        stream = (self._core.settings.stream_url or "").rstrip("/")
        return (
            "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
            "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
            "form-action 'self'; frame-ancestors 'none'; "
            f"connect-src 'self' {await self._core.blobs.origin()} {stream}".rstrip()
        )
