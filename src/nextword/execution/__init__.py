"""Running the jobs of a stage within a memory cap: on threads, with scratch files, or on Dask."""
