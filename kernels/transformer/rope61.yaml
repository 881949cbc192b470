version: 1
kernel: rope61.mlir
reference: rope61
tolerance: {rtol: 1e-6, atol: 5e-7, backward: 2e-6}
params: {m: 19, half: 21, d: 2 * half}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: cos, type: f32, shape: [m, d]}
  - {name: sin, type: f32, shape: [m, d]}
  - {name: out, type: f32, shape: [m, d], role: out}
  - {name: m, type: i32}
  - {name: half, type: i32}
grid: ["cdiv(m, 8)", "cdiv(half, 16)"]
domain:
  m: [1, 32768]
  half: [1, 16384]
  cos: {range: [-1, 1], repeat-half: true}
  sin: {range: [-1, 1], repeat-half: true}
  largest: 1e38
inputs:
  - {name: ragged-blocks}
  - {name: wide-full-tiles, params: {m: 8, half: 32}}
  - {name: row-narrower-than-a-tile, params: {m: 21, half: 3}}
