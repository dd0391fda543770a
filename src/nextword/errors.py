"""The error that users see."""


class NextwordError(Exception):
    """A fault that the user can fix. The message names the cause and the next step."""


def missing_extra(fault: str, extra: str) -> NextwordError:
    """Name the packages too, as whoever installed a wheel or from a git URL has no source."""
    from importlib.metadata import requires

    pairs = (line.partition(";") for line in requires("nextword") or ())
    packages = " ".join(f'"{name.strip()}"' for name, _, marker in pairs if extra in marker)
    return NextwordError(
        f"{fault} Run: pip install {packages}\n"
        f'Or, in the folder of nextword\'s source: pip install ".[{extra}]"'
    )
