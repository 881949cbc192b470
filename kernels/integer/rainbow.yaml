version: 1
kernel: rainbow.mlir
reference: rainbow
tolerance: exact
# The kernel has k1, k2 and k3 built in.
params: {n: 300, rounds: 3, k1: 0x2C1B3C6D, k2: 0x165667B1, k3: 0x297A2D39}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: rounds, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], rounds: [0, 0x10000]}
inputs:
  - {name: ragged-full-range, data: {x: {bits: random}}}
  - {name: one-round, params: {n: 5, rounds: 1}}
