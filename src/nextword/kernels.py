"""The decorators that compile nextword's inner loops with Numba."""

import functools
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.types import unliteral

from nextword.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python may call, and that threads can run side by side."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither makes nor returns an array.

    It skips reference counting, which would cost more than the work of a small function.
    """
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def vector_kernel(function: Function) -> Function:
    """Compile an inner kernel whose sums may be reordered, so as to use vector instructions."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, fastmath=True, forceinline=True)


def _compile(function: Function, **options: bool) -> Function:
    jit = functools.partial(
        numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
    )
    # Numba notices changes to a kernel's own file only, so the kernels and constants that this
    # file imports choose its cache folder.
    settings: Any = numba.config
    usual_folder = settings.CACHE_DIR
    root = Path(usual_folder) if usual_folder else cache_folder() / "kernels"
    settings.CACHE_DIR = str(root / f"{_fingerprint(function.__module__):08x}")
    try:
        compiled: Any = jit(cache=True)(function)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        compiled = jit()(function)
    finally:
        settings.CACHE_DIR = usual_folder
    # Numba would compile it anew for each constant that another kernel passes to it.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, named: resolve(tuple(map(unliteral, types)), named)
    return cast(Function, compiled)


@functools.cache
def _fingerprint(module_name: str) -> int:
    module = sys.modules[module_name]
    imported = {value.__module__ for value in vars(module).values() if hasattr(value, "py_func")}
    fingerprint = zlib.crc32(Path(module.__file__ or __file__).read_bytes())
    for value in vars(module).values():
        if isinstance(value, np.ndarray):
            fingerprint = zlib.crc32(value.tobytes(), fingerprint)
        elif _is_constant(value):
            fingerprint = zlib.crc32(str(value).encode(), fingerprint)
    for name in sorted(imported - {module_name}):
        fingerprint = zlib.crc32(_fingerprint(name).to_bytes(4), fingerprint)
    return fingerprint


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | np.number | np.dtype)
