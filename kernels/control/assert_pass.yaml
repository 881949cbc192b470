version: 1
kernel: assert_pass.mlir
reference: assert_pass
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], x: [0, 0x7ffffffe]}
inputs:
  - {name: down-to-zero, params: {n: 128}, data: {x: {uniform: [0, 3]}}}
  - {name: ragged-blocks}
