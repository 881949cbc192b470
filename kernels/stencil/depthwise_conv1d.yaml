version: 1
kernel: depthwise_conv1d.mlir
reference: depthwise_conv1d
tolerance: {rtol: 8e-3, atol: 1e-5, backward: 2e-6}
params: {c: 7, l: 75, k: 5}
args:
  - {name: x, type: f16, shape: [c, l]}
  - {name: w, type: f16, shape: [c, k]}
  - {name: out, type: f16, shape: [c, l - k + 1], role: out}
  - {name: c, type: i32}
  - {name: l, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(c, 4)", "cdiv(l - k + 1, 32)"]
domain: {c: [1, 32768], l: [1, 32768], k: [1, l]}
inputs:
  - {name: ragged-blocks}
  - {name: many-channels-full-tiles, params: {c: 12, l: 34, k: 3}}
