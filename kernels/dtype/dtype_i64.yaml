version: 1
kernel: dtype_i64.mlir
reference: dtype_i64
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: i64, shape: [n]}
  - {name: b, type: i64, shape: [n]}
  - {name: out, type: i64, shape: [5, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain:
  n: [0, 0x10000000]
  a: [-0x7fffffffffffffff, 0x7ffffffffffffdff]  # any more would round to 2^63
inputs:
  - name: products-past-32-bits
    data: {a: {uniform: [-60000000, 60000000]}, b: {uniform: [-60000000, 60000000]}}
  - name: past-53-bits
    params: {n: 131}
    data: {a: {uniform: [-0x7000000000000000, 0x7000000000000000]}, b: {bits: random}}
  - {name: ties-at-53-bits, params: {n: 16}, data: {a: {formula: "0x20000000000000 + index"}}}
