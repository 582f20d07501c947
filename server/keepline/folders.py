"""Where Keepline's own files live. Nothing here creates a folder until it is asked to."""

import os
import sys
from pathlib import Path

_APP = "keepline"
_XDG = {"user_data_path": ("XDG_DATA_HOME", "~/.local/share"), "user_config_path": ("XDG_CONFIG_HOME", "~/.config")}


def data_folder() -> Path:
    return _folder("user_data_path")


def config_file() -> Path:
    return _folder("user_config_path") / "config.toml"


def log_file() -> Path:
    return _folder("user_log_path") / "keepline.log"


def model_folder() -> Path:
    if chosen := os.environ.get("KEEPLINE_MODEL_DIR"):
        return Path(chosen).expanduser().absolute()
    return _platform_folder("user_cache_path") / "models"


def make_private(folder: Path) -> None:
    """Create a folder, and any missing parents, for its owner alone."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    """An opener for `open`, which creates a file for its owner alone."""
    return os.open(path, flags, 0o600)


def changed_at(path: str | Path) -> int | None:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116 - on every call's path
    except OSError:
        return None


def _folder(kind: str) -> Path:
    if home := os.environ.get("KEEPLINE_HOME"):
        return Path(home).expanduser().absolute()
    return _platform_folder(kind)


def _platform_folder(kind: str) -> Path:
    # Where the answer is one line, a hook is spared an import that takes it a fifth of its time.
    if sys.platform == "linux" and kind in _XDG and "ANDROID_ROOT" not in os.environ:
        variable, default = _XDG[kind]
        if not (chosen := os.environ.get(variable, "")).strip():
            return Path(default).expanduser() / _APP
        if chosen.startswith("/") and chosen == chosen.strip():
            return Path(chosen, _APP)
    import platformdirs

    folder: Path = getattr(platformdirs.PlatformDirs(_APP, appauthor=False), kind)
    return folder
