"""From typed text to suggestions: candidates, then ranking, then filtering and casing."""
