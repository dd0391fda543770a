"""Comparing methods, and tuning one, on the user's own text."""
