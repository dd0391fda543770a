"""Compiling without work that would be thrown away.

Numba optimises every function and turns it into machine code, and then does both again for the copy
that it links into each caller. For a function that Python cannot call, only those copies ever run.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

_PYTHON_WRAPPER, _C_WRAPPER, _ENVIRONMENT = "_ZN7cpython", "cfunc.", "_ZN08NumbaEnv"
"""How the names of these symbols begin."""
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class _Library(JITCodeLibrary):
    def _optimize_functions(self, code: Any) -> None:
        # A wrapper comes in a module of its own, and these early passes gain it nothing.
        if not any(one.name.startswith((_PYTHON_WRAPPER, _C_WRAPPER)) for one in code.functions):
            super()._optimize_functions(code)  # type: ignore[no-untyped-call]

    def _optimize_final_module(self: Any) -> None:
        code = self._final_module
        if any(function.name.startswith(_PYTHON_WRAPPER) for function in code.functions):
            super()._optimize_final_module()  # type: ignore[no-untyped-call]
            return
        self._finalize_dynamic_globals()
        for function in code.functions:
            if function.linkage == llvm.Linkage.external and not function.is_declaration:
                function.linkage = "linkonce_odr"
        # Callers link the code. Only the variables that Numba writes to are loaded now.
        variables = self._codegen._create_empty_module(self.name)
        for variable in code.global_variables:
            if variable.name.startswith(_ENVIRONMENT):
                cpu_target.target_context.declare_env_global(variables, variable.name)
        self._shared_module, self._final_module = code, llvm.parse_assembly(str(variables))


@contextmanager
def linking_inner_functions() -> Iterator[None]:
    """Enter this under Numba's compiler lock, so that no other program's functions are affected."""
    codegen = cpu_target.target_context.codegen()
    library_class, thresholds = codegen._library_class, gc.get_threshold()
    codegen._library_class = _Library
    # The compiler makes millions of objects. Searching them often would take a sixth of its time.
    gc.set_threshold(thresholds[0] and _ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        codegen._library_class = library_class
        gc.set_threshold(*thresholds)
