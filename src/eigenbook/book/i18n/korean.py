"""Korean particles, whose form depends on the preceding sound: 정리 3.1을, 정리 3.2를."""

import re
import unicodedata

# Each pair is the form after a consonant and the form after a vowel.
_PARTICLE_PAIRS = [("을", "를"), ("이", "가"), ("은", "는"), ("과", "와"), ("으로", "로")]
_DIGIT_READINGS = str.maketrans("0123456789", "영일이삼사오육칠팔구")
_FINAL_RIEUL = "\u11af"

# The 이 of 이다 and 이므로 is not a particle, and is correct after any sound.
PARTICLE = re.compile(
    r"(?:(?:으로|로|과|와)(?=(?:는|의|도|만|서|써|부터)*(?![가-힣]))|[을를이가은는](?![가-힣]))"
)

# A browser would break a line between these two characters: 척(chuck)의, 92%를.
SYMBOL_AND_PARTICLE = re.compile(r"[)\]’”%°][가-힣]")


def select_particle(word: str, particle: str) -> str:
    """Return the form of `particle` that follows `word`; unchanged if the sound is unknown."""
    syllable = word.rstrip(")]’” ")[-1:].translate(_DIGIT_READINGS)
    if not "가" <= syllable <= "힣":
        return particle
    final_consonant = unicodedata.normalize("NFD", syllable)[2:]
    after_consonant, after_vowel = next(pair for pair in _PARTICLE_PAIRS if particle in pair)
    if not final_consonant or (final_consonant == _FINAL_RIEUL and after_vowel == "로"):
        return after_vowel
    return after_consonant
