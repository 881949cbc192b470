version: 1
kernel: int_ops.mlir
reference: int_ops
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: i32, shape: [n]}
  - {name: b, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
# Dividing -2^31 by -1 is undefined.
domain: {n: [0, 0x40000000], a: [-2147483647, 2147483647]}
inputs:
  - name: ragged-full-range
    data: {a: {uniform: [-2147483647, 2147483647]}, b: {bits: random}}
  - {name: ties, params: {n: 100}, data: {a: {uniform: [-3, 3]}, b: {uniform: [-3, 3]}}}
