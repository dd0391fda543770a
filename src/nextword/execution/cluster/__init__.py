"""Counting's jobs on Dask distributed. Only `workspace` needs the `cluster` extra."""
