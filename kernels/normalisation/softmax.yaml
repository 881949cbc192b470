version: 1
kernel: softmax.mlir
reference: softmax
tolerance: {rtol: 1e-5, atol: 1e-30}
params: {n: 128}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 128]}
inputs:
  - {name: ragged, params: {n: 77}, data: {x: {uniform: [-4, 4]}}}
  - {name: overflowing, data: {x: {uniform: [1000, 1016]}}}
  - {name: late-peak, data: {x: {uniform: [-4, 4], set: {100: 500}}}}
