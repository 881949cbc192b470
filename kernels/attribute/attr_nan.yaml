version: 1
kernel: attr_nan.mlir
reference: attr_nan
tolerance: exact
pins: [nan]
params: {blocks: 2}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: y, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 16, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - name: nans-and-ties
    data:
      x: {choice: [.nan, -.inf, -1.5, 0, 2.25, .inf]}
      y: {choice: [.nan, -.inf, -1.5, 0, 2.25, .inf]}
  - {name: finite, params: {blocks: 3}}
