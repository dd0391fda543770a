"""The installed versions of all that a package needs, so that a host runs what was tried here."""

from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

# A bundle may be written on Windows or a Mac, whose own packages the host cannot install.
_HOST = {
    "os_name": "posix",
    "platform_machine": "x86_64",
    "platform_system": "Linux",
    "sys_platform": "linux",
}


def pinned_requirements(package: str) -> list[str]:
    """Return `name==version` for each dependency of `package`, which may name extras.

    One that is not installed here is left to the host's choice.
    """
    root = Requirement(package)
    versions: dict[str, str] = {}
    visited = set()
    waiting = [(root.name, extra) for extra in ("", *root.extras)]
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) in visited:
            continue
        visited.add((name, extra))
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            continue
        # An index has no local builds, such as 1.0+cpu.
        versions[name] = Version(installed.version).public
        for needed in map(Requirement, installed.requires or ()):
            if not needed.marker or needed.marker.evaluate(_HOST | {"extra": extra}):
                waiting += [(canonicalize_name(needed.name), one) for one in ("", *needed.extras)]
    del versions[root.name]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]
