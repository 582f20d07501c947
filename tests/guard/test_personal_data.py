import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepline.guard.screen import screen
from keepline.wording import Refusal


def redacted(text):
    return screen("body", text, redact=True).text


def test_each_kind_is_replaced_and_nothing_around_it(notes, lines_in):
    for line in lines_in("personal"):
        note = notes.filled(line, 0)
        before, after = note.split(notes.personal_part(line))
        marker = redacted(note).removeprefix(before).removesuffix(after)
        assert marker in ("[email]", "[phone]", "[id number]", "[card number]", "[account number]", "[name]"), note


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mail jane.doe@example.com or ops@example.com.", "Mail [email] or ops@example.com."),
        ("姓名：张三电话：13800138000", "姓名：[name]电话：[phone]"),
        ("Phone: 020 7946 0958 or 020 7946 0959", "Phone: [phone] or [phone]"),
        ("手机１３８００１３８０００，勿外传", "手机[phone]，勿外传"),
        ("Card 4111 1111 1111 1111 12 29", "Card [card number] 12 29"),
    ],
)
def test_redaction(text, expected):
    assert redacted(text) == expected


@pytest.mark.parametrize("text", ["Batch 4111111111111112", "Row 110105194912310021", "GB83 WEST 1234 5698 7654 32"])
def test_a_number_with_a_wrong_check_digit_stays(text):
    assert redacted(text) == text


def test_each_kind_is_reported_once():
    screened = screen("body", "jane.doe@example.com, john.doe@example.com, +44 20 7946 0958", redact=True)
    assert [kind.en for kind in screened.redacted] == ["an email address", "a phone number"]


def test_redaction_can_be_turned_off():
    assert screen("body", "jane.doe@example.com", redact=False) == ("jane.doe@example.com", ())


PIECES = (
    *("jane.doe@example.com", "+44 20 7946 0958", "13800138000", "4111111111111111", "11010519491231002X", "1234567"),
    *(
        "Name: ",
        "Jane Doe",
        "姓名：",
        "张三",
        "phone ",
        "电话",
        "card ",
        "password: ",
        "[phone]",
        "[name]",
        " at ",
        " or ",
    ),
    *" .,-+@/(\n",
)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_screening_twice_changes_nothing(text):
    try:
        once = redacted(text)
    except Refusal as refusal:
        assert refusal.code == "secret"
    else:
        assert screen("body", once, redact=True) == (once, ())


def test_the_phone_library_is_loaded_only_for_an_international_number():
    script = (
        "import sys; from keepline.guard.screen import screen\n"
        "for text in ('Port 5433 since 2025-03-14, phone 020 7946 0958', '+44 20 7946 0958'):\n"
        "    screen('body', text, redact=True); print('phonenumbers' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
