# A frozen linear layer, and its low-rank update.
version: 1
reference: lora
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 19, k: 35, r: 21, n: 23, scale: 0.25}
args:
  - {name: x, type: f32, shape: [m, k]}
  - {name: w, type: f32, shape: [n, k]}
  - {name: a, type: f32, shape: [r, k]}
  - {name: b, type: f32, shape: [n, r]}
  - {name: out, type: f32, shape: [m, n], role: out}
  - {name: base, type: f32, shape: [m, n], role: scratch}
  - {name: h, type: f32, shape: [m, r], role: scratch}
launches:
  - kernel: ../matrix/linear.mlir
    args: [x, w, base, m, k, n]
    grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
  - {kernel: ../matrix/linear.mlir, args: [x, a, h, m, k, r], grid: ["cdiv(m, 16)", "cdiv(r, 16)"]}
  - kernel: lora_out.mlir
    args: [base, h, b, out, m, r, n, scale]
    grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
domain: {m: [1, 32768], k: [1, 32768], r: [1, 32768], n: [1, 32768], largest: 1e9}
inputs:
  - {name: ragged-blocks}
  - {name: wide-full-tiles, params: {m: 32, k: 16, r: 8, n: 48, scale: 2}}
