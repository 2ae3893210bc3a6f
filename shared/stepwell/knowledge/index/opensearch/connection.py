"""A client for one cluster, and the edge where its errors become ours."""

import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager

import opensearchpy
from opensearchpy.helpers import BulkIndexError

from stepwell.errors import Invalid, Unavailable
from stepwell.knowledge.index.opensearch.cluster import Cluster
from stepwell.knowledge.index.opensearch.requests import INDEX_PREFIX, Layout
from stepwell.services.aws import signing_credentials

TIMEOUT_SECONDS = 45
"""A Serverless collection that has scaled to zero takes up to 30 s to wake."""


class Connection:
    def __init__(self, cluster: Cluster, password: str | None) -> None:
        self.serverless = cluster.serverless
        self.layouts: dict[str, Layout] = {}
        """Of the indexes seen so far. An index keeps the layout that it was made with."""
        self.client = opensearchpy.AsyncOpenSearch(
            hosts=[cluster.url],
            headers=_basic_auth(cluster, password) if cluster.auth == "basic" else None,
            http_auth=_signer(cluster) if cluster.auth == "sigv4" else None,
            connection_class=opensearchpy.AsyncHttpConnection,
            ssl_context=_trust(cluster.ca_certificate),
            timeout=TIMEOUT_SECONDS,
        )

    async def check(self) -> None:
        with reaching_cluster():
            # Serverless has no route that describes the server, so ask for what we will use.
            found = await self.client.indices.get_mapping(index=f"{INDEX_PREFIX}*")
        if not isinstance(found, dict):
            raise Unavailable("Something other than OpenSearch answers at that address.")

    async def close(self) -> None:
        await self.client.close()


@contextmanager
def reaching_cluster() -> Iterator[None]:
    try:
        yield
    except opensearchpy.SSLError as error:
        raise Unavailable("OpenSearch's certificate isn't trusted, or it has no TLS.") from error
    except opensearchpy.ConnectionError as error:
        raise Unavailable("OpenSearch can't be reached.") from error
    except (opensearchpy.AuthenticationException, opensearchpy.AuthorizationException) as error:
        raise Unavailable("OpenSearch refused our credentials, or they lack a right.") from error
    except opensearchpy.TransportError as error:
        cause = f"{error.status_code} {str(error.error)[:80]}"
        raise Unavailable(f"OpenSearch refused a request ({cause}).") from error
    except BulkIndexError as error:
        [outcome] = error.errors[0].values()
        cause = str(outcome.get("error", outcome["status"]))[:200]
        raise Unavailable(f"OpenSearch refused a write ({cause}).") from error
    except opensearchpy.OpenSearchException as error:
        raise Unavailable("OpenSearch's reply can't be read.") from error


def _basic_auth(cluster: Cluster, password: str | None) -> dict[str, str]:
    # The client's own would send Latin-1, where the server reads UTF-8.
    return {
        "authorization": "Basic " + b64encode(f"{cluster.username}:{password}".encode()).decode()
    }


def _signer(cluster: Cluster) -> opensearchpy.AWSV4SignerAsyncAuth:
    if (credentials := signing_credentials()) is None:
        raise Unavailable("SigV4 needs AWS credentials, and this function has none.")
    service = "aoss" if cluster.serverless else "es"
    return opensearchpy.AWSV4SignerAsyncAuth(credentials, str(cluster.region), service)


def _trust(certificate: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cadata=certificate or None)
    except (ssl.SSLError, TypeError) as error:
        raise Invalid("The CA certificate must be in PEM format.") from error
