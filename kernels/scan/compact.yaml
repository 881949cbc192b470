version: 1
kernel: compact.mlir
reference: compact
tolerance: exact
params: {n: 150}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-with-zeros, data: {x: {uniform: [-2, 5], set: {-1: 3}}}}
  - {name: all-kept, params: {n: 192}, data: {x: {uniform: [1, 2000000000]}}}
  - {name: none-kept, params: {n: 10}, data: {x: {uniform: [-9, 0]}}}
