version: 1
kernel: conv2d.mlir
reference: conv2d
tolerance:
  rtol: 2e-6
  atol: 5e-6
  backward: 2e-6
  # The terms are added one by one, so the error grows faster than their sum.
  least-atol: 3e-8 * pow(k, 4) * x * f
params: {h: 13, w: 71, k: 3}
args:
  - {name: x, type: f32, shape: [h, w]}
  - {name: f, type: f32, shape: [k, k]}
  - {name: out, type: f32, shape: [h - k + 1, w - k + 1], role: out}
  - {name: h, type: i32}
  - {name: w, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(h - k + 1, 8)", "cdiv(w - k + 1, 32)"]
domain: {h: [1, 32768], w: [1, 32768], k: [1, "min(h, w)"], largest: 1e14}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {h: 27, w: 35, k: 4}}
