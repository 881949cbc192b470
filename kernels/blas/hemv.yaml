version: 1
kernel: hemv.mlir
reference: hemv
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 1e-5}
pins: [nan]
params: {n: 37, alpha: 1.25, alpha_im: 0.5, beta: -0.75, beta_im: 0.375}
args:
  - {name: a, type: f32, shape: [n, n, 2]}
  - {name: x, type: f32, shape: [n, 2]}
  - {name: y, type: f32, shape: [n, 2], role: inout}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: alpha_im, type: f32}
  - {name: beta, type: f32}
  - {name: beta_im, type: f32}
grid: ["cdiv(n, 16)"]
domain: {n: [1, 16384], largest: 1e11, require: [alpha != 0 or alpha_im != 0]}
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {n: 48, alpha: -0.375, alpha_im: 1, beta: 0, beta_im: 0}
    data: {y: {constant: .nan}}
  - {name: nan-real-beta, params: {n: 3, beta: .nan, beta_im: 0}}
  - {name: nan-imaginary-beta, params: {n: 3, beta: 0, beta_im: .nan}}
