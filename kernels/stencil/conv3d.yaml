version: 1
kernel: conv3d.mlir
reference: conv3d
tolerance:
  rtol: 2e-6
  atol: 1e-5
  backward: 2e-6
  # The terms are added one by one, so the error grows faster than their sum.
  least-atol: 3e-8 * pow(kd * kh * kw, 2) * x * f
params: {d: 6, h: 8, w: 22, kd: 2, kh: 3, kw: 4}
args:
  - {name: x, type: f32, shape: [d, h, w]}
  - {name: f, type: f32, shape: [kd, kh, kw]}
  - {name: out, type: f32, shape: [d - kd + 1, h - kh + 1, w - kw + 1], role: out}
  - {name: d, type: i32}
  - {name: h, type: i32}
  - {name: w, type: i32}
  - {name: kd, type: i32}
  - {name: kh, type: i32}
  - {name: kw, type: i32}
grid: ["cdiv(d - kd + 1, 2)", "cdiv(h - kh + 1, 4)", "cdiv(w - kw + 1, 16)"]
domain:
  d: [1, 1024]
  h: [1, 1024]
  w: [1, 1024]
  kd: [1, d]
  kh: [1, h]
  kw: [1, w]
  largest: 1e14
inputs:
  - {name: ragged-blocks}
  - {name: deep-full-tiles, params: {d: 8, h: 13, w: 17, kd: 3, kh: 2, kw: 2}}
