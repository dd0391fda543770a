"""From typed text to suggestions: the stack of sources, one filter, and casing."""
