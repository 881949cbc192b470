version: 1
kernel: histogram.mlir
reference: histogram
tolerance: exact
params: {n: 300, bins: 10}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: counts, type: i32, shape: [bins], role: inout}
  - {name: n, type: i32}
  - {name: bins, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], bins: [1, 0x40000000], counts: {fixed: {constant: 0}}}
inputs:
  - {name: one-hot-bin, params: {n: 128, bins: 37}, data: {x: {constant: 36}}}
  - {name: some-out-of-range, data: {x: {uniform: [-2, 12], set: {0: 65539}}}}
