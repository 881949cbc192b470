"""Every kernel of the suite, and what none of them can confirm."""

from dataclasses import replace

import accesses
import control
import conversions
import floats
import integers
import products
import shapes

FAMILIES = [integers, floats, conversions, shapes, products, accesses, control]
_WRITTEN = [kernel for family in FAMILIES for kernel in family.kernels()]

KERNELS = [
    replace(kernel, checks=[check for check in kernel.checks if not check.is_refused])
    for kernel in _WRITTEN
]

# Valid ops that tileiras will not compile for sm_90, each as a kernel of its own.
REFUSED = [
    replace(kernel, name=check.name, checks=[check])
    for kernel in _WRITTEN
    for check in kernel.checks
    if check.is_refused
]

UNCONFIRMED_OPS = {"mmaf_scaled": "it needs sm_100"} | {
    f"multimem_{access}_view_tko": "it needs several GPUs"
    for access in ("load_reduce", "reduce", "store")
}
