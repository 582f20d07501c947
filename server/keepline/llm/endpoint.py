"""The `[llm]` table of config.toml."""

import ipaddress
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from keepline.wording import Refusal, clip

EDITOR = "editor"
# A provider's own address, and the variable that by custom holds the key for that address and no other.
_HOSTED = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
}
_TEXT_KEYS = ("provider", "url", "model", "api_key_env")
_DEFAULT_TIMEOUT = 30
_EDITOR_TIMEOUT = 60  # the editor may first ask the user for leave
_MAX_TIMEOUT = 600


class Endpoint(NamedTuple):
    provider: str
    url: str  # what consent is given for; "editor" for the editor's own model
    model: str = ""
    key_variable: str = ""
    timeout: float = _DEFAULT_TIMEOUT

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        try:
            return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""


def read_endpoint(table: Mapping[str, Any]) -> Endpoint | None:
    """None if no model is configured. A mistake is refused without echoing the value, which may be a key."""
    if not table:
        return None
    _check_types(table)
    provider = table.get("provider")
    if provider == EDITOR:
        return Endpoint(EDITOR, EDITOR, timeout=table.get("timeout", _EDITOR_TIMEOUT))
    if provider not in _HOSTED:
        raise _mistake(
            'provider takes "openai", "anthropic" or "editor"', 'provider 应为 "openai"、"anthropic" 或 "editor"'
        )
    if not table.get("model"):
        raise _mistake("model is missing", "缺少 model")
    hosted_url, hosted_variable = _HOSTED[provider]
    url = _base_url(table.get("url", hosted_url), provider)
    variable = table.get("api_key_env", hosted_variable if url == hosted_url else "")
    if variable and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", variable):
        raise _mistake("api_key_env takes a variable's name, not a key", "api_key_env 应为环境变量名，而非密钥")
    endpoint = Endpoint(provider, url, table["model"], variable, table.get("timeout", _DEFAULT_TIMEOUT))
    if variable and url.startswith("http:") and not endpoint.is_local:
        raise _mistake("url must be https to carry a key to another machine", "向其他机器发送密钥时 url 必须使用 https")
    return endpoint


def _check_types(table: Mapping[str, Any]) -> None:
    for name, value in table.items():
        if name in ("key", "api_key", "token"):
            raise _mistake(
                f"{name} is not read; put the key in a variable, and name that in api_key_env",
                f"不读取 {name}；请把密钥放入环境变量，并在 api_key_env 中写明变量名",
            )
        if name == "timeout":
            if type(value) not in (int, float) or not 0 < value <= _MAX_TIMEOUT:
                raise _mistake(
                    f"timeout takes seconds, up to {_MAX_TIMEOUT}", f"timeout 应为不超过 {_MAX_TIMEOUT} 的秒数"
                )
        elif name not in _TEXT_KEYS:
            known = ", ".join((*_TEXT_KEYS, "timeout"))
            raise _mistake(f"{clip(name, 20)} is not one of {known}", f"{clip(name, 20)} 不是 {known} 之一")
        elif not isinstance(value, str):
            raise _mistake(f"{name} takes a string", f"{name} 应为字符串")


def _base_url(url: str, provider: str) -> str:
    """One spelling for each endpoint, however much of the path the user copied."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-~]+", url):
        raise _mistake("url takes an address such as http://localhost:11434/v1", "url 应形如 http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise _mistake(
            "url may hold no login and no query; use api_key_env", "url 不能含登录信息或查询参数，请使用 api_key_env"
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    if not path or (provider == "anthropic" and not path.endswith("/v1")):
        path += "/v1"
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def _mistake(en: str, zh: str) -> Refusal:
    return Refusal("invalid", f"[llm] in config.toml: {en}", f"config.toml 的 [llm]：{zh}")
