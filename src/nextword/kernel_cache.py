"""Compiled kernels on disk, each under a digest of all that went into it, and with a checksum.

Numba's own cache trusts its files, so a damaged one crashes the process. It also misses a change
to a constant, or to a kernel in another file, although both are compiled into the caller.
"""

import functools
import hashlib
import inspect
import os
import pickle
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numba.cpython.hashing  # Importing it defines the symbols of a kernel that calls `hash`.
import numpy as np
from numba.core import serialize, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime.nrt import rtsys

from nextword.files import cache_folder

_CHECKSUM_BYTES = 4
_LONGEST_WAIT = 60
_config: Any = numba.config
_expected: dict[Callable[..., Any], "subprocess.Popen[bytes]"] = {}


def expect_from(process: "subprocess.Popen[bytes]", *kernels: Callable[..., Any]) -> None:
    """Wait for a process, rather than compile one of the kernels that it puts in the cache."""
    _expected.update(dict.fromkeys(map(inspect.unwrap, kernels), process))


class KernelCache(NullCache):
    """Takes the place of a dispatcher's own cache. Each signature has one file, and no index."""

    def __init__(self, kernel: Dispatcher) -> None:
        self._kernel = kernel

    @property
    def cache_path(self) -> str | None:
        """The first folder that can be written. Without one, each process compiles for itself."""
        for folder in _folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                if os.access(folder, os.W_OK):
                    return str(folder)
        return None

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # Numba's cache would load all of its compiler here. Compiled code needs only the runtime.
        rtsys.initialize(target_context)
        name = self._file_name(signature, target_context.codegen())
        for folder in _folders():
            try:
                stored = (folder / name).read_bytes()
            except OSError:
                continue
            content = memoryview(stored)[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] == _checksum(name, content):
                return CompileResult._rebuild(target_context, *pickle.loads(content))  # type: ignore[no-untyped-call]
        if process := _expected.pop(self._kernel.py_func, None):
            with suppress(subprocess.TimeoutExpired):
                process.wait(_LONGEST_WAIT)
            return self.load_overload(signature, target_context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Addresses hold for this process only, as does a constant that was changed while it ran.
        is_changed = _digest_now(self._kernel) != _digest_at_first_use(self._kernel)
        if compiled.library.has_dynamic_globals or is_changed or not (folder := self.cache_path):
            return
        name = self._file_name(signature, compiled.codegen)
        content = serialize.dumps(compiled._reduce())  # type: ignore[no-untyped-call]
        # Half a file, from a full disk or from two writers at once, fails its checksum.
        with suppress(OSError):
            Path(folder, name).write_bytes(_checksum(name, content) + content)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        compiler = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = _config.BOUNDSCHECK, _config.OPT, _config.DEBUGINFO_DEFAULT
        code = _digest_at_first_use(self._kernel), _describe_type(signature)
        digest = _digest((compiler, settings, codegen.magic_tuple(), code))
        return f"{self._kernel.py_func.__name__}-{digest}.nbc"


def _folders() -> list[Path]:
    chosen = Path(_config.CACHE_DIR) if _config.CACHE_DIR else cache_folder() / "kernels"
    return [chosen, Path(__file__).with_name("__pycache__")]


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES)


def _digest(description: object) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:32]


@functools.cache
def _digest_at_first_use(kernel: Dispatcher) -> str:
    return _digest(_describe_kernel(kernel, _digest_at_first_use))


def _digest_now(kernel: Dispatcher) -> str:
    return _digest(_describe_kernel(kernel, _digest_now))


def _describe_kernel(kernel: Dispatcher, digest_of_callee: Callable[[Dispatcher], str]) -> object:
    """Return what decides a kernel's machine code. Paths, line numbers and comments do not."""

    def describe(value: Any, names: list[str]) -> object:
        """`names` are all that the code mentions, and so the attributes that it may read."""
        if isinstance(value, Dispatcher):
            return "itself" if value is kernel else digest_of_callee(value)
        if isinstance(value, _Intrinsic):
            return describe(value._defn, names)
        if isinstance(value, FunctionType):
            names = list(_names_in(value.__code__))
            read = [(name, value.__globals__[name]) for name in names if name in value.__globals__]
            enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, read, enclosed
            return value.__module__, value.__qualname__, describe(parts, names)
        if isinstance(value, CodeType):
            instructions = value.co_code, value.co_exceptiontable
            return instructions, value.co_names, value.co_varnames, describe(value.co_consts, names)
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", ()), [describe(item, names) for item in value]
        if isinstance(value, ModuleType | type):
            # The versions of NumPy and Python stand for what their modules and classes hold.
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            is_versioned = home.partition(".")[0] in {
                "numpy",
                "numba",
                "llvmlite",
                *sys.stdlib_module_names,
            }
            own = [] if is_versioned else [*names, "_fields", "_field_defaults"]
            read = [(name, getattr(value, name)) for name in own if hasattr(value, name)]
            return home, value.__name__, describe(read, names)
        return value

    return sorted(kernel.targetoptions.items()), describe(kernel.py_func, [])


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _describe_type(numba_type: Any) -> object:
    """A named tuple's type prints without its fields, though the code reads them by place."""
    if not isinstance(numba_type, tuple | types.BaseTuple):
        return str(numba_type)
    members: Any = numba_type
    named = getattr(numba_type, "instance_class", tuple)
    return named, getattr(named, "_fields", ()), list(map(_describe_type, members))
