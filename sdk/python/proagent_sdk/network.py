"""A small HTTP client, for a framework that the user has granted the network."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import urlencode, urljoin, urlsplit

from .text import decode


@dataclass(frozen=True)
class Request:
    """A request. The headers of the user's grant are added by the host."""

    url: str
    method: str = "GET"
    """`GET`, `HEAD` or `POST`."""
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""

    def with_query(self, **parameters: str | int) -> Self:
        """Adds parameters to the URL's query, and encodes them."""
        separator = "&" if "?" in self.url else "?"
        return replace(self, url=self.url + separator + urlencode(parameters))

    def with_json(self, value: object) -> Self:
        """Makes it a `POST` whose body is JSON."""
        headers = {**self.headers, "content-type": "application/json"}
        return replace(self, method="POST", headers=headers, body=json.dumps(value).encode())


@dataclass(frozen=True)
class Response:
    """A whole response, whatever its status."""

    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether the status is from 200 to 299."""
        return 200 <= self.status < 300

    def header(self, name: str) -> str | None:
        """The header of this name, in any letter case."""
        return next((it for own, it in self.headers.items() if own.lower() == name.lower()), None)

    def text(self) -> str:
        """The body as UTF-8, or as UTF-16 if a byte order mark says so."""
        return decode(self.body)

    def json(self) -> Any:
        """The body as JSON. Raises `ValueError` unless the request succeeded."""
        if not self.ok:
            raise ValueError(f"the server answered with status {self.status}")
        return json.loads(self.text())


def redirected(request: Request, response: Response) -> Request | None:
    """The request that `response` asks for in place of `request`, if it is a redirect."""
    location = response.header("location")
    if response.status not in (301, 302, 303, 307, 308) or location is None:
        return None
    url, headers = urljoin(request.url, location), request.headers
    if urlsplit(url).netloc != urlsplit(request.url).netloc:
        headers = {name: it for name, it in headers.items() if name.lower() != "authorization"}
    if response.status < 307 and request.method == "POST":
        return Request(url, "GET", headers)
    return replace(request, url=url, headers=headers)
