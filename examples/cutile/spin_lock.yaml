# Two statistics that every block updates under one lock.
version: 1
kernel: spin_lock.tileirbc  # from atomics.py
abi: cutile
reference: {python: "refs.py:spin_lock"}
tolerance: exact
params: {n: 150}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: lock, type: i32, shape: [1], role: inout}
  - {name: stats, type: i32, shape: [2], role: inout}
grid: ["cdiv(n, 32)"]
domain:
  n: [1, 4096]
  x: [-100000, 100000]
  lock: {fixed: {constant: 0}}
  stats: [0, 1000000]
inputs:
  - {name: ragged, data: {stats: {values: [7, 0]}}}
  - {name: high-mark, params: {n: 64}, data: {stats: {values: [0, 500000]}}}
