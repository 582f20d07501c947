"""One JSON request over HTTP, bounded in time and size, to the configured address and no other."""

import http.client
import json
import time
import urllib.request
from collections.abc import Mapping
from typing import Any

from keepline import __version__
from keepline.llm.endpoint import Endpoint
from keepline.llm.question import NoAnswer, Rejected, Unavailable

_MAX_REPLY_BYTES = 1024 * 1024


def post(endpoint: Endpoint, path: str, headers: Mapping[str, str], body: Mapping[str, Any]) -> Any:
    common = {"Content-Type": "application/json", "User-Agent": f"keepline/{__version__}"}
    request = urllib.request.Request(endpoint.url + path, json.dumps(body).encode(), {**common, **headers})
    deadline = time.monotonic() + endpoint.timeout
    try:
        with _opener(endpoint).open(request, timeout=endpoint.timeout) as response:
            _check_status(response.status)
            payload = _read(response, deadline)
    except (OSError, http.client.HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            raise Unavailable(f"no reply within {endpoint.timeout:g} s", f"{endpoint.timeout:g} 秒内没有回复") from None
        name = getattr(cause, "strerror", None) or type(cause).__name__
        raise Unavailable(f"the connection failed ({name})", f"连接失败（{name}）") from None
    try:
        return json.loads(payload)
    except (ValueError, RecursionError):
        raise NoAnswer("the response was not complete JSON", "响应不是完整的 JSON") from None


def _opener(endpoint: Endpoint) -> urllib.request.OpenerDirector:
    """Unlike the default opener it has no redirect handler, which would hand the key to whatever host is named."""
    opener = urllib.request.OpenerDirector()
    secure = endpoint.url.startswith("https:")
    opener.add_handler(urllib.request.HTTPSHandler() if secure else urllib.request.HTTPHandler())
    if not endpoint.is_local:
        opener.add_handler(urllib.request.ProxyHandler())
    return opener


def _check_status(status: int) -> None:
    if status == 200:
        return
    if status in (400, 413, 422):
        raise Rejected(f"HTTP {status}: the request was rejected", f"HTTP {status}：请求被拒绝")
    if 300 <= status < 400:
        en, zh = "redirects are not followed; set url to the final address", "不跟随重定向，请把 url 设为最终地址"
    elif status in (401, 403):
        en, zh = "the key was not accepted; check api_key_env", "密钥未被接受，请检查 api_key_env"
    elif status == 404:
        en, zh = "check url and model", "请检查 url 和 model"
    elif status == 429:
        en, zh = "too many requests; try again later", "请求过多，请稍后重试"
    else:
        en, zh = "the endpoint failed; try again later", "服务端出错，请稍后重试"
    raise Unavailable(f"HTTP {status}: {en}", f"HTTP {status}：{zh}")


def _read(response: http.client.HTTPResponse, deadline: float) -> bytes:
    """A socket's time-out starts anew with every byte, so a trickle needs the deadline."""
    payload = b""
    while chunk := response.read1(65536):
        payload += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(payload) > _MAX_REPLY_BYTES:
            raise NoAnswer("the response was too large", "响应过大")
    return payload
