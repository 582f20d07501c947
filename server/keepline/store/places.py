"""Where each store lives in the data folder."""

import contextlib
import json
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from keepline.folders import open_private

MAIN_TREE = "main"
_STORE = "notes.db"
_PLACE = "folder.txt"
_TRAITS = "folder.json"
_DECLINED = "declined.txt"


def global_file(data_folder: Path) -> Path:
    return data_folder / "global" / _STORE


def workspace_file(data_folder: Path, key: str) -> Path:
    return data_folder / "workspaces" / key / _STORE


@lru_cache(maxsize=64)  # every call asks
def team_folder(data_folder: Path, key: str) -> Path:
    return data_folder / "workspaces" / key / "team"


def team_cache(data_folder: Path, key: str, tree: str) -> Path:
    """Each of a repository's work trees has its own checkout of the team's notes, and so its own cache."""
    return team_folder(data_folder, key) / tree / _STORE


def team_caches(data_folder: Path, key: str) -> list[Path]:
    return list(team_folder(data_folder, key).glob(f"*/{_STORE}"))


def record_place(store_file: Path, root: Path, traits: Mapping[str, str]) -> None:
    """Note beside a store which folder it serves, for people who look, and for `relink`."""
    for name, content in ((_PLACE, os.fsencode(root)), (_TRAITS, json.dumps(traits).encode())):
        if _beside(store_file, name) != content:
            _put_beside(store_file, name, content)


def workspace_files(data_folder: Path) -> list[Path]:
    return sorted(data_folder.glob(f"workspaces/*/{_STORE}"))


def place_of(store_file: Path) -> Path | None:
    return Path(os.fsdecode(place)) if (place := _beside(store_file, _PLACE)) else None


def traits_at(store_file: Path) -> dict[str, str]:
    try:
        return dict(json.loads(_beside(store_file, _TRAITS)))
    except (ValueError, TypeError):
        return {}


def decline(store_file: Path, key: str) -> None:
    """The user says that these notes are not that workspace's."""
    _put_beside(store_file, _DECLINED, _beside(store_file, _DECLINED) + f"{key}\n".encode())


def is_declined(store_file: Path, key: str) -> bool:
    return key.encode() in _beside(store_file, _DECLINED).split()


def _beside(store_file: Path, name: str) -> bytes:
    try:
        return store_file.with_name(name).read_bytes()
    except OSError:
        return b""


def _put_beside(store_file: Path, name: str, content: bytes) -> None:
    with contextlib.suppress(OSError), open(store_file.with_name(name), "wb", opener=open_private) as file:
        file.write(content)
