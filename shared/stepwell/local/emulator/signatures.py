"""Checks a request's SigV4 signature, in its header or in a presigned URL."""

import hashlib
from dataclasses import replace
from urllib.parse import quote, urlencode

from ministack.core import sigv4

from stepwell.errors import Forbidden
from stepwell.local.emulator.exchange import Request
from stepwell.local.plans import ACCOUNT, REGION


class Signature:
    def __init__(self, request: Request) -> None:
        self._request = request
        self.presigned = "authorization" not in request.headers
        parts = (
            sigv4.parse_query_signature(request.query)
            if self.presigned
            else sigv4.parse_header_signature(request.headers)
        )
        if isinstance(parts, tuple):
            raise Forbidden("The request isn't signed with Signature Version 4.")
        self._parts = parts
        self.service = parts.service

    @property
    def needs_body(self) -> bool:
        """If not, `verify` can turn a stranger away before a large body is read."""
        return not self.presigned and "x-amz-content-sha256" not in self._request.headers

    def verify(self, secret: str) -> None:
        parts, request = self._parts, self._request
        # The emulator would keep another account's or region's data apart, and we wouldn't save it.
        if (parts.access_key_id, parts.region) != (ACCOUNT, REGION) or not (
            parts.signature.isascii() and self._matches(secret)
        ):
            raise Forbidden("The request isn't signed with this run's key.")
        if not self.presigned:
            if sigv4.request_time_failure(parts):
                raise Forbidden("The request's signature has expired.")
        elif parts.service != "s3" or "X-Amz-Expires" not in request.query:
            raise Forbidden("Only S3 takes presigned URLs, and they must expire.")
        elif sigv4.presigned_request_is_expired(parts.amz_date, request.query["X-Amz-Expires"][0]):
            raise Forbidden("The URL has expired.")

    def signed_part(self) -> Request:
        """The request, cut down to what the signature vouches for."""
        request = self._request
        if self.presigned:
            return self._without_presigning()
        claimed = request.headers.get("x-amz-content-sha256", sigv4.UNSIGNED_PAYLOAD)
        if claimed != sigv4.UNSIGNED_PAYLOAD and claimed != _digest(request.body):
            raise Forbidden("The body isn't the one that was signed.")
        return request

    def _matches(self, secret: str) -> bool:
        request = self._request
        return not sigv4.header_signature_failure(
            self._parts,
            secret,
            request.method,
            request.raw_path,
            request.query,
            request.headers,
            request.body,
            presigned=self.presigned,
        )

    def _without_presigning(self) -> Request:
        # Any user may hold such a URL. A header of their own (x-amz-copy-source, x-amz-target)
        # would turn an upload into a read of someone else's data.
        request, signed = self._request, self._parts.signed_headers.split(";")
        headers = {name: value for name, value in request.headers.items() if name in signed}
        if "range" in request.headers:
            headers["range"] = request.headers["range"]
        headers["content-length"] = str(len(request.body))
        # The emulator routes by this scope.
        scope = request.query["X-Amz-Credential"][0]
        headers["authorization"] = f"AWS4-HMAC-SHA256 Credential={scope}"
        query = {name: value for name, value in request.query.items() if name[:6] != "X-Amz-"}
        query_string = urlencode(query, doseq=True, quote_via=quote)
        return replace(request, headers=headers, query_string=query_string)


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()
