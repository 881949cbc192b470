version: 1
kernel: rope.mlir
reference: rope
tolerance: {rtol: 1e-6, atol: 5e-7, backward: 2e-6}
params: {count: 4, s: 19, half: 11, hd: 2 * half}
args:
  - {name: x, type: f32, shape: [count, s, hd]}
  - {name: cos, type: f32, shape: [s, half]}
  - {name: sin, type: f32, shape: [s, half]}
  - {name: out, type: f32, shape: [count, s, hd], role: out}
  - {name: s, type: i32}
  - {name: half, type: i32}
grid: ["cdiv(s, 8)", count]
domain: {count: [1, 256], s: [1, 65536], half: [1, 32], cos: [-1, 1], sin: [-1, 1], largest: 1e38}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {count: 2, s: 8, half: 32}}
