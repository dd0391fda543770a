"""How numbers are written for a reader."""

from collections.abc import Iterable


def number(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def compact(value: float) -> str:
    for unit, size in (("B", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= 0.9995 * size:
            return f"{value / size:.3g}{unit}"
    return f"{value:.3g}"


def percent(share: float) -> str:
    """Give small shares two significant digits, and never round one to nothing or to all."""
    if 0 < share < 0.00001:
        return "under 0.001%"
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{100 * share:.1f}%" if 0.01 <= share < 1 else f"{float(f'{100 * share:.2g}'):g}%"


def file_size(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.{1 if size < 100 * scale else 0}f} {unit}"
    return counted(round(size), "byte")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
