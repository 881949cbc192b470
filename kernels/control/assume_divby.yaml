version: 1
kernel: assume_divby.mlir
reference: assume_divby
tolerance: exact
params: {n: 300, divisor: 16}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: divisor, type: i32}
grid: ["cdiv(n, 128)"]
domain:
  n: [0, 0x40000000]
  x: {range: [-0x80000000, 0x7ffffff0], step: 16}
  divisor: [1, 0x7fffffff]
inputs:
  - {name: with-remainders, params: {n: 128, divisor: 7}}
  - {name: whole-quotients}
