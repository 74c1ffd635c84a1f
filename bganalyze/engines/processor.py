"""Whether this processor can run Sage. Asking Sage itself would kill the process."""

from functools import cache
from pathlib import Path

_CPUINFO = Path("/proc/cpuinfo")


@cache
def runs_sage() -> bool:
    """Its x86-64 builds use the AVX2 and FMA instructions. Its ARM build needs nothing special."""
    import platform  # here, or every command would pay 3 ms for it

    return platform.machine().lower() not in ("x86_64", "amd64") or {"avx2", "fma"} <= _features()


def _features() -> set[str]:
    try:
        with _CPUINFO.open(encoding="ascii", errors="replace") as lines:
            return set(next(line for line in lines if line.startswith("flags")).split())
    except (OSError, StopIteration):
        # Away from Linux, NumPy asks the processor for us, at the price of importing it.
        from numpy._core._multiarray_umath import __cpu_features__ as found  # type: ignore

        return {"fma" if name == "FMA3" else name.lower() for name in found if found[name]}
