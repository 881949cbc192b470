version: 1
kernel: sort.mlir
reference: sort
tolerance: exact
params: {n: 75}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 32)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-distinct, data: {x: {distinct: [-4, 4]}}}
  - {name: many-ties, params: {n: 100}, data: {x: {uniform: [-3, 3], step: 1}}}
  - {name: all-equal, params: {n: 70}, data: {x: {constant: 1.5}}}
