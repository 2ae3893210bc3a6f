"""The providers' wire formats. To add one, subclass `Exchange` and name it here.

They speak HTTP through one pooled client, not through the providers' SDKs: those take seconds
to import, read keys and addresses from the environment, and trust types that compatible
servers break. The tests check what we send against the SDKs' own definitions.
"""

from stepwell.models.adapters.anthropic import Anthropic
from stepwell.models.adapters.bedrock import Bedrock
from stepwell.models.adapters.completions import Completions
from stepwell.models.adapters.exchange import Ask, Exchange
from stepwell.models.adapters.link import Link
from stepwell.models.adapters.responses import Responses
from stepwell.models.endpoints import Api

EXCHANGES: dict[Api, type[Exchange]] = {
    "completions": Completions,
    "responses": Responses,
    "anthropic": Anthropic,
    "bedrock": Bedrock,
}


def exchange_for(link: Link, ask: Ask) -> Exchange:
    return EXCHANGES[link.quirks.api](link, ask)
