"""Keeping glibc's allocator from holding freed memory, which counts as resident."""

import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

_is_own_heap = False


def own_the_heap() -> None:
    """Declare that the process is nextword's, and not that of a program which imports it."""
    global _is_own_heap
    _is_own_heap = True


def return_freed_memory() -> None:
    """Make glibc hand back the blocks that it keeps for reuse."""
    _call_glibc("malloc_trim", 0)


def limit_heap_slack() -> bool:
    """Trimming misses the top of each thread's heap. Keeping that small costs page faults.

    glibc can neither report these settings nor undo them, so a host program's are left alone.
    Return whether the slack is now small.
    """
    if _is_own_heap:
        _call_glibc("mallopt", _M_TRIM_THRESHOLD, 12_000_000)
        _call_glibc("mallopt", _M_MMAP_THRESHOLD, 4 << 20)
    return _is_own_heap or sys.platform != "linux"


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Another C library.
            getattr(ctypes.CDLL(None), function)(*arguments)
