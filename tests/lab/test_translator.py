"""The lab's message files."""

import re

from support.lab import load_messages


def collect_fields(messages):
    if isinstance(messages, str):
        return set(re.findall(r"\{\w+\}", messages))
    return {key: collect_fields(value) for key, value in messages.items()}


def test_languages_have_same_keys_and_fields():
    assert collect_fields(load_messages("ko")) == collect_fields(load_messages("en"))
