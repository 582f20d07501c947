"""Model-labelled notes for the guard, one a line, in files named for what they hold.

    credentials/  to be refused
    harmless/     to be stored unchanged
    personal/     to have one part replaced, which is written «=so»

⏎ is a line break. A slot such as «hex 32», «password 12», «uuid» or «pem EC PRIVATE KEY» is drawn at random at run
time, so no file holds a credential. The people and their numbers are made up.
"""

import base64
import random
import re
import string
from pathlib import Path

from guard_cases import _ALNUM, _BASE32, _BASE64, _HEX, _URLSAFE, _Fake

# Files that the guard is known to get wrong. The benchmark counts them, and the tests leave them out.
BEYOND_THE_GUARD = ("unmarked", "ambiguous")


def templates(folder: str) -> dict[str, list[str]]:
    """The lines of each file in a folder, by the file's name."""
    paths = sorted((Path(__file__).parent / folder).glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8").splitlines() for path in paths}


def filled(template: str, seed: int) -> str:
    fake = _Fake(random.Random(f"{seed} {template}").getrandbits(64))
    return _SLOT.sub(lambda slot: _drawn(slot[1], fake), template).replace("⏎", "\n")


def personal_part(template: str) -> str:
    return str(_SLOT.findall(template)[0]).removeprefix("=")


def _drawn(slot: str, fake: _Fake) -> str:
    if slot.startswith("="):
        return slot[1:]
    match slot.split(" ", 1):
        case ["uuid"]:
            return fake.uuid()
        case ["jwt"]:
            return fake.jwt()
        case ["pem", label]:
            return fake.pem(label)
        case ["bytes", size]:
            return fake.base64(int(size))
        case ["login", size]:
            return base64.b64encode(f"ci:{fake.password(int(size))}".encode()).decode()
        case ["number", size]:
            return fake.number(int(size))
        case ["password", size]:
            return fake.password(int(size))
        case ["symbols", size]:
            return fake.chars(2) + fake.chars(1, _SIGNS) + fake.password(int(size) - 4) + fake.chars(1, _SIGNS)
        case [alphabet, size]:
            return fake.chars(int(size), _ALPHABETS[alphabet])
    raise ValueError(f"unknown slot «{slot}»")


_SLOT = re.compile("«(.+?)»")
_SIGNS = "!@#$%^&*"
_ALPHABETS = {
    "alnum": _ALNUM,
    "base32": _BASE32,
    "base58": re.sub("[0OIl]", "", _ALNUM),
    "base64": _BASE64,
    "hex": _HEX,
    "HEX": _HEX.upper(),
    "letters": string.ascii_lowercase,
    "lower": string.ascii_lowercase + string.digits,
    "urlsafe": _URLSAFE,
}
