version: 1
kernel: print_tile.mlir
reference: print_tile
tolerance: exact
params: {n: 100}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [3, n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 128]}
inputs:
  - {name: all-negative, data: {x: {uniform: [-900000, -100000]}}}
  - {name: wrapping-sum, params: {n: 128}, data: {x: {bits: random}}}
  - {name: the-lowest-value, params: {n: 1}, data: {x: {constant: -0x80000000}}}
