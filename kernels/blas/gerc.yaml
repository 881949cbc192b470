version: 1
kernel: gerc.mlir
reference: gerc
tolerance: {rtol: 1e-6, atol: 2e-6, backward: 2e-6}
params: {m: 21, n: 45, alpha: 1.25, alpha_im: -0.75}
args:
  - {name: x, type: f32, shape: [m, 2]}
  - {name: y, type: f32, shape: [n, 2]}
  - {name: a, type: f32, shape: [m, n, 2], role: inout}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: alpha_im, type: f32}
grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
domain: {m: [1, 16384], n: [1, 16384], largest: 1e12}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {m: 48, n: 32, alpha: -0.375, alpha_im: 0.5}}
