version: 1
kernel: scalar_scale.mlir
reference: scalar_scale
tolerance: exact
params: {n: 300, s: 1.375}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: s, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], s: [-3.4e38, 3.4e38]}
inputs:
  - {name: negative-factor, params: {n: 128, s: -1000.5}}
  - {name: ragged-blocks}
