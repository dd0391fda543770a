"""Smoothing, and the pipeline from text to a model file."""
