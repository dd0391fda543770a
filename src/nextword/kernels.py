"""The decorators that compile nextword's inner loops with Numba."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.types import unliteral

from nextword.kernel_cache import KernelCache
from nextword.kernel_linking import linking_inner_functions

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python may call, and that threads can run side by side."""
    compiled: Any = _compile(function)
    # Other kernels call it without the wrapper for Python, which takes long to compile.
    bare = functools.cache(lambda: _compile(cast(Any, function), no_cpython_wrapper=True))
    compiled.get_call_template = lambda types, named: bare().get_call_template(types, named)
    compiled.get_overload = lambda signature: bare().get_overload(signature)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither makes nor returns an array.

    It skips reference counting, which would cost more than the work of a small function.
    """
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def vector_kernel(function: Function) -> Function:
    """Compile an inner kernel whose sums may be reordered, so as to use vector instructions."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, fastmath=True, forceinline=True)


def pinned(compiled: Function) -> Function:
    """Return a kernel for a caller whose arguments always have the types of its first call.

    Numba would work out the types at each call, which takes microseconds for nested tuples.
    """
    entry: Any = None

    @functools.wraps(compiled, updated=())
    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


def _compile(function: Function, **options: bool) -> Function:
    njit: Any = numba.njit  # Its type stubs lack the private options.
    compiled = njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    compiled._cache = KernelCache(compiled)
    compiled._compiler.compile = linking_inner_functions()(compiled._compiler.compile)
    # Numba would compile it anew for each constant that another kernel passes to it.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, named: resolve(tuple(map(unliteral, types)), named)
    return cast(Function, compiled)
