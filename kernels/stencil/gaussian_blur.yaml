version: 1
kernel: gaussian_blur.mlir
reference: gaussian_blur
tolerance:
  rtol: 2e-6
  atol: 5e-6
  backward: 2e-6
  # The terms are added one by one, so the error grows faster than their sum.
  least-atol: 3e-8 * pow(min(k, h) * min(k, w), 2) * x * f
params: {h: 19, w: 37, k: 3}
args:
  - {name: x, type: f32, shape: [h, w]}
  - {name: f, type: f32, shape: [k, k]}
  - {name: out, type: f32, shape: [h, w], role: out}
  - {name: h, type: i32}
  - {name: w, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(h, 16)", "cdiv(w, 16)"]
domain: {h: [1, 16384], w: [1, 16384], k: [1, 16384], largest: 1e14}
inputs:
  - {name: ragged-blocks}
  - {name: tall-even-filter, params: {h: 48, w: 16, k: 4}}
