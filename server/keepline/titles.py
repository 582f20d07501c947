"""When two titles are the same title."""

import re
import unicodedata

# Chinese and Japanese put no space before a flag.
_SHORT_FLAG = re.compile(r"((?:(?<![\w-])-[A-Za-z]{1,3}|(?<=[\u3040-\u9fff])-[A-Za-z])(?![A-Za-z]))")
_JOINER = re.compile(r"(?<=[^\W\d_])[-_]+(?=[^\W\d_])")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def title_key(title: str) -> str:
    """Case, spacing, and `-` or `_` between letters don't count. Symbols, and the case of a flag such as `-D`, do."""
    pieces = _SHORT_FLAG.split(" ".join(unicodedata.normalize("NFKC", title).split()))
    pieces[::2] = [_JOINER.sub("", piece.casefold()) for piece in pieces[::2]]
    return _SPACE.sub("", "".join(pieces))
