version: 1
kernel: leaky_relu.mlir
reference: leaky_relu
tolerance: exact
pins: [signed-zero, subnormal]
params: {n: 300, alpha: 0.01}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], alpha: [-1, 1]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-4, 4]}}}
  - name: zeros-under-a-negative-slope
    params: {n: 5, alpha: -0.25}
    data: {x: {values: [0.0, -0.0, -1e-39, 2, -3]}}
