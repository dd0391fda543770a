"""Accuracy, keystrokes saved, perplexity and latency on held-out text."""
