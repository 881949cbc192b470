version: 1
kernel: dtype_i16.mlir
reference: dtype_i16
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: i16, shape: [n]}
  - {name: b, type: i16, shape: [n]}
  - {name: out, type: i16, shape: [5, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x10000000]}
inputs:
  - {name: one-full-tile, params: {n: 128}}
  - {name: wrapping, data: {a: {bits: random}, b: {bits: random}}}
