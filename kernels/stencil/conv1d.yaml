version: 1
kernel: conv1d.mlir
reference: conv1d
tolerance:
  rtol: 2e-6
  atol: 3e-6
  backward: 2e-6
  # The terms are added one by one, so the error grows faster than their sum.
  least-atol: 3e-8 * k * k * x * w
params: {n: 300, k: 7}
args:
  - {name: x, type: f32, shape: [n + k - 1]}
  - {name: w, type: f32, shape: [k]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000], k: [1, 0x20000000], largest: 1e14}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles-few-taps, params: {n: 384, k: 2}}
