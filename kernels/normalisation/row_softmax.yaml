version: 1
kernel: row_softmax.mlir
reference: row_softmax
tolerance: {rtol: 1e-5, atol: 1e-30}
params: {rows: 6, cols: 150}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: out, type: f32, shape: [rows, cols], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
grid: ["cdiv(rows, 4)"]
domain: {rows: [1, 32768], cols: [1, 32768]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-4, 4]}}}
  - {name: full-tiles, params: {rows: 8, cols: 64}}
  - {name: ragged-underflowing, params: {cols: 9}, data: {x: {uniform: [-1016, -1000]}}}
  - name: peak-far-above-the-rest
    params: {rows: 13}
    data:
      x: {uniform: [-30000, 30000], step: 128}
