version: 1
kernel: scatter_perm.mlir
reference: scatter_perm
tolerance: exact
params: {lanes: 150, n: 150}
args:
  - {name: perm, type: i32, shape: [lanes]}
  - {name: x, type: f32, shape: [lanes]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: lanes, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(lanes, 64)"]
domain:
  lanes: [0, 0x40000000]
  n: [0, 0x40000000]
  perm: {range: [-2147483648, 2147483647], distinct: true}
inputs:
  - {name: ragged-permutation, data: {perm: {permutation: true}}}
  - name: places-outside
    params: {lanes: 6, n: 9}
    data: {perm: {values: [-1, 9, 8, 65537, -2147483648, 3]}}
