"""How much one request may bring. The docs state the same figures."""

MAX_BODY_BYTES = 2_000_000
"""Room for the longest text even when JSON escapes every character as a surrogate pair."""
MAX_TEXT_CHARACTERS = 100_000
MAX_K = 100
MAX_CHOICES = 100
MAX_CHOICE_CHARACTERS = 200
MAX_GUEST_BLOCKS = 200
MAX_SLOTS = 9
"""The app has a digit key for each."""
