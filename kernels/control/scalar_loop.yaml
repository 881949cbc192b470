version: 1
kernel: scalar_loop.mlir
reference: scalar_loop
tolerance: exact
params: {n: 5, tile: 150}
args:
  - {name: x, type: f32, shape: ["max(n, 0)", tile]}
  - {name: out, type: f32, shape: [tile], role: out}
  - {name: n, type: i32}
  - {name: tile, type: i32}
grid: ["cdiv(tile, 128)"]
domain: {n: [-0x80000000, 0x8000], tile: [0, 0x8000]}
inputs:
  - {name: ragged-blocks}
  - {name: one-trip, params: {n: 1, tile: 128}}
  - {name: negative-count, params: {n: -3, tile: 7}}
