version: 1
kernel: dequant.mlir
reference: dequant
tolerance: exact
params: {m: 37, n: 45, ts: 8}
args:
  - {name: x, type: f8E4M3FN, shape: [m, n]}
  - {name: s, type: f32, shape: ["cdiv(m, ts)", "cdiv(n, ts)"]}
  - {name: y, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: ts, type: i32}
grid: ["cdiv(m, 16)", "cdiv(n, 32)"]
domain: {m: [1, 32768], n: [1, 32768], ts: [1, 32768]}
inputs:
  - {name: ragged-squares, data: {x: {bits: random}}}
  - {name: whole-squares-in-ragged-tiles, params: {m: 18, n: 12, ts: 6}}
