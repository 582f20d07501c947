"""The only way to the user's files. A repository may hold a link to anywhere, so every use looks out for one."""

import contextlib
import os
import stat
from pathlib import Path, PurePath

from keepline.folders import make_private, open_private
from keepline.text.decoding import decode
from keepline.wording import Refusal
from keepline.workspace.git import find_repository, home_folder, resolved

MAX_SOURCE_BYTES = 2 * 1024 * 1024
MAX_FILE_BYTES = 64 * 1024 * 1024
_MOST_LINKS = 40

# Should a link or a pipe take the file's place after it was checked, opening neither follows nor waits.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def path_within(root: Path, path: PurePath) -> str | None:
    """How anchors spell an absolute path, which need not exist. None if it leads out of the tree."""
    spelt = Path(os.path.normpath(path))
    try:
        # Links above the root are seen through. Those below it are kept, since one may be deleted like any file.
        base = root if spelt.is_relative_to(root) else _alias_of(root, spelt)
        inside = spelt.relative_to(base) if base else resolved(spelt).relative_to(resolved(root))
    except (OSError, ValueError):
        return None
    target = _resolve(root, inside.as_posix())
    if target is None:
        return None
    # Windows finds a file under any case, and resolving gives the one on disk, which an editor will use too.
    on_disk = PurePath(*target.parts[len(target.parts) - len(inside.parts) :])
    return (on_disk if on_disk == inside else inside).as_posix()


def exists(root: Path, path: str) -> bool:
    target = _resolve(root, path)
    return target is not None and os.path.lexists(target)


def read_source(root: Path, path: str) -> bytes | None:
    """A text file's content, in an encoding that extends ASCII. None for anything else, or if it can't be read."""
    target = _resolve(root, path)
    try:
        # Bytes that are not UTF-8 come back as they were, so a file in a legacy encoding still has a fingerprint.
        text = decode(read_bytes(target, MAX_SOURCE_BYTES), errors="surrogateescape") if target else "\0"
    except (Refusal, UnicodeError):
        return None
    return None if "\0" in text else text.encode(errors="surrogateescape")


def lies_within(path: Path, folder: Path) -> bool:
    """Whether `path` is in `folder` once every link is followed."""
    return resolved(path).is_relative_to(resolved(folder))


def tree_of(root: Path | None, folder: Path) -> Path | None:
    """The work tree that holds a resolved folder: the open one at `root`, or any repository. Home is no work tree."""
    home = home_folder()
    if root and folder.is_relative_to(root := resolved(root)) and not (home and home.is_relative_to(root)):
        return root
    repository = find_repository(folder, home)
    return repository and repository.root


def held_link(root: Path | None, path: Path) -> tuple[Path, Path] | None:
    """The first link on the way to `path` that a work tree holds, and that tree. The user's own links are followed."""
    here, ahead, followed = Path(path.anchor), list(path.parts[:0:-1]), 0
    while ahead and followed < _MOST_LINKS:
        step = Path(os.path.normpath(here / ahead.pop()))
        try:
            target = here / step.readlink()
        except (OSError, ValueError):
            here = step
            continue
        if tree := tree_of(root, resolved(here)):
            return step, tree
        here, followed = Path(target.anchor), followed + 1
        ahead += target.parts[:0:-1]
    return None


def leads_out(root: Path | None, path: Path) -> bool:
    """Whether a link that a work tree holds takes `path` out of that tree, or into git's own files."""
    held = held_link(root, path)
    return held is not None and (not lies_within(path, held[1]) or lies_within(path, held[1] / ".git"))


def unlinked(root: Path | None, path: Path) -> Path:
    """`path`, resolved, for `read_bytes` or `write_bytes`. Refused if a work tree holds a link on its way."""
    if held := held_link(root, path):
        raise Refusal(
            "invalid",
            f"{held[0]} is a link in a work tree, which Keepline does not follow; remove it, or use another path",
            f"{held[0]} 是工作区中的链接，Keepline 不会跟随；请删除它，或换一个路径",
        )
    return resolved(path)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A regular file's content. A link at `path` itself is not followed."""
    try:
        _check_ordinary(path.lstat(), limit)
        with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as file:
            _check_ordinary(os.fstat(file.fileno()), limit)
            return file.read()
    except FileNotFoundError:
        raise Refusal("not_found", "no such file or folder", "文件或文件夹不存在") from None
    except OSError as error:
        raise Refusal("invalid", f"it can't be read ({error.strerror})", f"无法读取（{error.strerror}）") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """For a path whose links the caller has judged."""
    return text_of(read_bytes(resolved(path)), encoding)


def text_of(data: bytes, encoding: str | None = None) -> str:
    """A file's text, with `\\n` line ends."""
    try:
        text = decode(data, encoding)
    except LookupError:
        raise Refusal(
            "invalid",
            "the encoding is unknown; use a name such as gbk or cp1252",
            "未知的编码，请使用 gbk、cp1252 等名称",
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        expected = encoding or "UTF-8"
        raise Refusal(
            "invalid",
            f"line {line} is not {expected} text; save the file as UTF-8, or name its encoding (--encoding gbk)",
            f"第 {line} 行不是 {expected} 文本，请另存为 UTF-8，或指定编码（--encoding gbk）",
        ) from None
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise Refusal(
            "invalid",
            f"line {line} holds a NUL byte; the file is binary, or needs its encoding named (--encoding utf-16-le)",
            f"第 {line} 行含有 NUL 字节；这是二进制文件，或需要指定编码（--encoding utf-16-le）",
        )
    # Files joined with `cat` or `copy` carry a byte-order mark at each seam, and DOS's end-of-file mark.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")


def write_bytes(path: Path, data: bytes, *, private: bool = False, over: bytes | None = None) -> None:
    """Replace a file in one step. Given `over`, it must still hold just that; empty stands for no file at all."""
    temporary = path.with_name(f".keepline-{os.urandom(4).hex()}.tmp")
    try:
        if private:
            make_private(path.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(temporary, "xb", opener=open_private if private else None) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not private and path.is_file():
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        _check_unchanged(path, over)
        temporary.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def remove(path: Path, over: bytes) -> None:
    """Remove a file, if it still holds `over`."""
    _check_unchanged(path, over)
    try:
        path.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def _check_unchanged(path: Path, content: bytes | None) -> None:
    if content is not None and (read_bytes(path) if os.path.lexists(path) else b"") != content:
        raise Refusal(
            "conflict",
            f"{path} has changed since it was read, and is left as it is; try again",
            f"{path} 在读取之后被改动过，未覆盖；请重试",
        )


def _unwritable(path: Path, error: OSError) -> Refusal:
    cause = "a file is in the way" if isinstance(error, FileExistsError | NotADirectoryError) else error.strerror
    return Refusal("storage", f"{path} can't be written ({cause})", f"无法写入 {path}（{cause}）")


def _resolve(root: Path, path: str) -> Path | None:
    # Checked at every use, not only at save: a link can be planted later, and an imported anchor can say anything.
    relative = PurePath(path)
    if relative.anchor or ".." in relative.parts:
        return None
    try:
        target = resolved(root / relative)
        return target if target.is_relative_to(root) or target.is_relative_to(resolved(root)) else None
    except (OSError, ValueError):
        return None


def _alias_of(root: Path, path: Path) -> Path | None:
    real_root = resolved(root)
    return next((folder for folder in reversed((path, *path.parents)) if resolved(folder) == real_root), None)


def _check_ordinary(status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("invalid", "it is not a regular file", "不是普通文件")
    if status.st_size > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise Refusal("too_large", f"it is over {size}; split it", f"文件超过 {size}，请拆分")
