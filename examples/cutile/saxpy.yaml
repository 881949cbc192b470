# y += alpha * x. The product may be rounded before the sum, or not.
version: 1
kernel: saxpy.tileirbc  # from elementwise.py
abi: cutile
reference: {python: "refs.py:saxpy"}
tolerance: {rtol: 1e-6, atol: 1e-5}
params: {n: 150, alpha: 2.5}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: y, type: f32, shape: [n], role: inout}
  - {name: alpha, type: f32}
grid: ["cdiv(n, 64)"]
domain:
  n: [1, 1000000]
  alpha: [-4, 4]
  x: [-16, 16]
  y: [-16, 16]
inputs:
  - {name: ragged}
  - {name: whole-tiles, params: {n: 128, alpha: -0.75}}
