"""Emoji as people see them: a sequence with skin tones, joiners or flag letters is one.

The grammar is the one of Unicode Technical Standard 51, with blocks in place of its property lists.
"""

import re

_PICTURE = "[\U0001f000-\U0001f1e5\U0001f200-\U0001faff⌚⌛⏩-⏺☀-➿⬛⬜⭐⭕]"
# Other signs, such as © and the arrows, are text unless a variation selector follows.
_SIGN_AS_PICTURE = "[©®\u203c-\u2bff〰〽㊗㊙](?=\ufe0f)"
_TONE_OR_TAGS = "(?:[\U0001f3fb-\U0001f3ff]|[\U000e0020-\U000e007f]+)?"
_ELEMENT = f"(?:{_PICTURE}|{_SIGN_AS_PICTURE})\ufe0f?{_TONE_OR_TAGS}"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*]\ufe0f?\u20e3"

EMOJI = re.compile(f"({_FLAG}|{_KEYCAP}|{_ELEMENT}(?:\u200d{_ELEMENT})*)")
"""It has one group, so that `split` puts the emoji at the odd places."""
