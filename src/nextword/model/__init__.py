"""The model file, look-up in it, and ARPA."""
