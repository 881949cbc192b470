version: 1
kernel: view_grid_sum.mlir
reference: view_grid_sum
tolerance:
  rtol: 1e-6
  atol: 4e-6
  backward: 2e-6
  # The terms are added one by one, so the error grows faster than their sum.
  least-atol: 3e-8 * pow(cdiv(rows, 16) * cdiv(cols, 16), 2) * x
params: {rows: 37, cols: 53, tile: 16}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: out, type: f32, shape: [tile, tile], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
grid: [1]
domain: {rows: [1, 0x8000], cols: [1, 0x8000], x: [-1e6, 1e6], tile: [16, 16]}
inputs:
  - {name: wide-and-ragged, data: {x: {uniform: [-1, 1]}}}
  - {name: tall-whole-tiles, params: {rows: 48, cols: 16}, data: {x: {uniform: [0, 4]}}}
  - {name: part-of-a-tile, params: {rows: 3, cols: 5}}
