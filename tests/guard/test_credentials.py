import random
import string
from collections import Counter

import pytest

from keepline.guard.credentials import find_credential
from keepline.guard.screen import Screened, screen
from keepline.wording import Refusal
from support import files_holding


def chars(count):
    return "".join(random.Random(count).choices(string.ascii_letters + string.digits, k=count))


TOKEN = "ghp_" + chars(36)


def test_the_sample_cases(samples):
    assert [kind for seed in range(5) for kind, note in samples.secrets(seed) if not find_credential(note)] == []
    for note in samples.harmless():
        assert screen("body", note, redact=True) == Screened(note, ())


def test_every_kind_of_credential_is_found(notes, lines_in):
    lines = lines_in("credentials")
    missed = Counter(line for line in lines for seed in range(10) if not find_credential(notes.filled(line, seed)))
    # Now and then a random value reads like a word.
    assert [line for line, count in missed.items() if count > 4] == []
    assert missed.total() <= len(lines) * 10 * 0.01


def test_harmless_notes_pass_unchanged(notes, lines_in):
    for note in {notes.filled(line, seed) for line in lines_in("harmless") for seed in range(3)}:
        assert screen("body", note, redact=True) == Screened(note, ())


def test_an_aws_key_id_needs_no_digit():
    assert find_credential("Uploads run as " + "AKIA" + "XWGMWWAAPQQAGTAQ")


@pytest.mark.parametrize(
    ("title", "summary"),
    [
        ("Grafana admin password", "It is «password 12»"),
        ("Twilio auth token", "«hex 32», main account"),
        ("The password for the replica", "is «password 12» until Friday"),
        ("Use redis-cli -h cache", "-a «password 14» to look"),
        ("测试库密码", "现在是«password 12»，下周换"),
    ],
)
def test_a_sentence_may_run_from_the_title_into_the_summary(memory, notes, title, summary):
    assert memory.call("memory_save", title=title, summary=notes.filled(summary, 0))["code"] == "secret"


@pytest.mark.parametrize("title", ["API key", "Database password", "Staging login", "数据库密码"])
@pytest.mark.parametrize("summary", ["The AMI is ami-0«hex 16».", "PASSWORD_RESET_TIMEOUT=259200", "git log -p HEAD~3"])
def test_a_title_does_not_make_an_unrelated_summary_its_value(notes, title, summary):
    assert not find_credential(f"{title}\n{notes.filled(summary, 0)}")


def test_one_setting_does_not_run_into_the_next():
    assert not find_credential("password:\nimage: Harbour2024")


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


def test_a_login_written_with_a_slash_is_no_path_and_a_second_pass_no_password():
    assert find_credential("账号/密码：admin/" + "Abc@" + "2024x")
    assert not find_credential("密码：infra/db2024-prod")
    assert not find_credential("First pass: O(n^2), second pass: O(n)")
