"""Compute the hashes that identify a question and its options in stored answers.

These hashes are part of the progress format: changing their input invalidates stored answers.
"""

import hashlib
import json
from collections.abc import Sequence

from eigenbook.book.quizzes.keys import Key, NumberKey
from eigenbook.book.quizzes.syntax import QuizBody
from eigenbook.book.source import Source

_FINGERPRINT_LENGTH = 10
_KEY_HASH_LENGTH = 6
_REVISION_HASH_LENGTH = 4
_OPTION_ID_LENGTH = 6


def compute_key_hash(keys: Sequence[Key]) -> str:
    """Hash the correct answer of each variant, without its tolerance."""
    answers = [
        # Adding 0.0 turns -0.0 into 0.0.
        [key.shape, [value + 0.0 for value in key.right.values]]
        if isinstance(key, NumberKey)
        else sorted(key.right)
        for key in keys
    ]
    return _hash_text(json.dumps(answers), _KEY_HASH_LENGTH)


def format_v2_fingerprint(key_hash: str, revision: str) -> str:
    """Return `key_hash`, followed by "-" and a hash of `revision` unless that is empty."""
    return f"{key_hash}-{_hash_text(revision, _REVISION_HASH_LENGTH)}" if revision else key_hash


def compute_fingerprint(label: str, bodies: Sequence[QuizBody], keys: Sequence[Key]) -> str:
    """Return the version 1 fingerprint: a hash of `label` and each variant's wording and key.

    Feedback, option order, tolerance and line breaks do not affect the result.
    """
    parts: list[object] = [label]
    for body, key in zip(bodies, keys, strict=True):
        prompt = normalize_whitespace(body.prompt)
        if isinstance(key, NumberKey):
            parts.append([prompt, key.shape, key.right.values])
        else:
            options = sorted(
                (entry.is_correct, normalize_whitespace(entry.head)) for entry in body.entries
            )
            parts.append([prompt, options, sorted(key.options)])
    return _hash_text(json.dumps(parts), _FINGERPRINT_LENGTH)


def compute_option_id(option: Source) -> str:
    """Hash the text of `option`, so that its id does not depend on its index."""
    return _hash_text(normalize_whitespace(option), _OPTION_ID_LENGTH)


def normalize_whitespace(source: Source) -> str:
    return " ".join(source.text.split())


def _hash_text(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]
