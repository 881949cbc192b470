version: 1
kernel: view_atomic_bf16.mlir
reference: view_atomic_bf16
tolerance: exact
params: {n: 200, bins: 21}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: counts, type: bf16, shape: [bins], role: inout}
  - {name: n, type: i32}
  - {name: bins, type: i32}
grid: ["cdiv(n, 64)", "cdiv(bins, 16)"]
domain: {n: [0, 256], bins: [1, 0xffff0], counts: {range: [0, 256 - n], step: 1}}
inputs:
  - {name: few-full-bins, params: {n: 192, bins: 3}, data: {x: {uniform: [0, 2]}}}
  - {name: some-out-of-range, data: {x: {uniform: [-1, 21], set: {0: 65539}}}}
