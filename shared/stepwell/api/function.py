"""The app as the handler of a function URL."""

import asyncio

from mangum import Mangum

from stepwell.api.app import create_app


def build() -> Mangum:
    # Mangum runs every request on the thread's own loop, so connections outlive each call.
    asyncio.set_event_loop(asyncio.new_event_loop())
    return Mangum(create_app(), lifespan="off")
