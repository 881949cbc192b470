version: 1
kernel: batch_norm.mlir
reference: batch_norm
tolerance:
  rtol: 5e-6
  atol: 3e-6
  backward: 2e-6
  # Two values give -1 and 1 however far apart they are, but the rounding of their mean shows.
  least-atol: (rows == 2) * 1e-7 * x * gamma / sqrt(eps)
params: {rows: 21, channels: 37, eps: 1e-5}
args:
  - {name: x, type: f32, shape: [rows, channels]}
  - {name: gamma, type: f32, shape: [channels]}
  - {name: beta, type: f32, shape: [channels]}
  - {name: out, type: f32, shape: [rows, channels], role: out}
  - {name: rows, type: i32}
  - {name: channels, type: i32}
  - {name: eps, type: f32}
grid: ["cdiv(channels, 16)"]
domain: {rows: [1, 32768], channels: [1, 32768], eps: [1e-12, 1], x: [-1e15, 1e15], largest: 1e35}
inputs:
  - {name: ragged-off-centre, data: {x: {uniform: [-1, 3]}}}
  - name: as-small-as-eps
    params: {rows: 32, channels: 16, eps: 1e-6}
    data: {x: {uniform: [-1e-3, 1e-3]}}
  - {name: far-off-centre, data: {x: {uniform: [20, 24]}}}
