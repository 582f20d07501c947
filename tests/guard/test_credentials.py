import random
import string
from collections import Counter

import pytest

from keepline.guard.credentials import find_credential
from keepline.guard.screen import Screened, screen
from keepline.wording import Refusal
from support import files_holding

SETS = ("guard_cases", "guard_cases_second", "guard_cases_third")


def chars(count):
    return "".join(random.Random(count).choices(string.ascii_letters + string.digits, k=count))


TOKEN = "ghp_" + chars(36)


@pytest.mark.parametrize("name", SETS)
def test_every_kind_of_credential_is_found(load_cases, name):
    notes = [pair for seed in range(10) for pair in load_cases(name).secrets(seed)]
    missed = Counter(kind for kind, note in notes if not find_credential(note))
    # Now and then a random value reads like a word.
    assert [kind for kind, count in missed.items() if count > 3] == []
    assert missed.total() <= len(notes) * 0.01


@pytest.mark.parametrize("name", SETS)
def test_harmless_notes_pass_unchanged(load_cases, name):
    for note in load_cases(name).harmless():
        assert screen("body", note, redact=True) == Screened(note, ())


@pytest.mark.parametrize(("before", "after"), ["  ", "()", "``", '""', "=,", ":.", "用就", "「」", "：。", "\n\n"])
def test_a_token_is_found_whatever_touches_it(before, after):
    text = f"Releases{before}{TOKEN}{after}"
    finding = find_credential(text)
    assert text[finding.start : finding.end] == TOKEN


def test_full_width_typing_hides_nothing():
    assert find_credential("密码：Ｈａｒｂｏｕｒ" + "２０２４")


def test_a_value_under_its_title_is_found():
    assert find_credential("Wifi password\n" + "lantern" + "42")
    assert not find_credential("Wifi password\n1Password")


def test_a_value_late_in_a_long_text_is_found():
    assert find_credential("The password policy is in the wiki. " * 500 + TOKEN)


def test_the_refusal_names_the_field_and_the_kind_but_not_the_value():
    with pytest.raises(Refusal) as caught:
        screen("body", f"Push with {TOKEN}.", redact=False)
    assert caught.value.code == "secret"
    assert caught.value.reason == (
        "the body holds a credential (GitHub); record where it lives instead, "
        "such as a variable's name or a vault item",
        "正文中含有凭据（GitHub）；请改为记录它存放在哪里，如环境变量名或保险库条目",
    )


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        ("memory_save", {"title": TOKEN, "summary": "Release login"}),
        ("memory_save", {"title": "Releases", "summary": TOKEN}),
        ("memory_save", {"title": "Releases", "summary": "Login", "body": f"Use {TOKEN}."}),
        ("memory_save", {"title": "Releases", "summary": "Login", "tags": [TOKEN]}),
        ("memory_write", {"title": "Releases", "summary": "Login", "body": TOKEN, "verbatim": True}),
        ("memory_suggest", {"title": "Releases", "summary": "Login", "body": TOKEN}),
        ("memory_remember", {"text": f"Push with {TOKEN}"}),
        ("add_todo", {"content": f"Rotate {TOKEN}"}),
    ],
)
def test_a_credential_reaches_no_file_and_no_reply(memory, home, operation, arguments):
    memory.save("Release steps", "Tag and push")
    result = memory.call(operation, **arguments)
    assert (result["code"], TOKEN in str(result)) == ("secret", False)
    memory.call("memory_search", query=f"release steps {TOKEN}")
    memory.close()
    assert files_holding("Tag and push", home)
    assert files_holding(TOKEN[4:], home) == []
