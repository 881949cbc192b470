version: 1
kernel: grid_stride.mlir
reference: grid_stride
tolerance: exact
params: {tiles: 7, workers: 3}
args:
  - {name: x, type: f16, shape: [tiles, 128]}
  - {name: out, type: f16, shape: [tiles, 128], role: out}
  - {name: tiles, type: i32}
grid: [workers]
domain: {tiles: [1, 0x400000], workers: [1, 1024]}
inputs:
  - {name: uneven-shares}
  - {name: idle-blocks, params: {tiles: 2, workers: 4}}
  - {name: overflowing, params: {tiles: 2, workers: 1}, data: {x: {magnitude: [1000, 65000]}}}
