# The answer is exact, but how a distance rounds is up to the compiler and is not pinned.
# Coordinates lie on a lattice, where no distance that matters rounds at all.
version: 1
kernel: nearest_idx.mlir
reference: nearest_idx
tolerance: {rtol: 0, atol: 0}
params: {n: 45}
args:
  - {name: points, type: f32, shape: [n, 3]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [n]
domain: {n: [2, 128], points: [-1e15, 1e15]}
inputs:
  - {name: ragged, data: {points: {uniform: [-1, 1], step: 0x1p-10}}}
  - {name: ties-in-a-full-tile, params: {n: 128}, data: {points: {uniform: [-3, 3], step: 1}}}
  - name: nearly-a-tie
    params: {n: 3}
    data: {points: {values: [[0, 0, 0], [16, 1, 0], [0, 0, -16]]}}
  - {name: far-from-the-origin, data: {points: {uniform: [1000, 1016], step: 1}}}
