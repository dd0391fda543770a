"""Figures to one self-contained HTML page."""
