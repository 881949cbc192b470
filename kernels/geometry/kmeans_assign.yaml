# The answer is exact, but how a distance rounds is up to the compiler and is not pinned.
# Coordinates lie on a lattice, where no distance that matters rounds at all.
version: 1
kernel: kmeans_assign.mlir
reference: kmeans_assign
tolerance: {rtol: 0, atol: 0}
pins: [nan]
params: {n: 75, k: 5}
args:
  - {name: data_x, type: f32, shape: [n]}
  - {name: data_y, type: f32, shape: [n]}
  - {name: centroid_x, type: f32, shape: [k]}
  - {name: centroid_y, type: f32, shape: [k]}
  - {name: labels, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(n, 32)"]
domain:
  n: [1, 0x40000000]
  k: [1, 0x1000000]
  data_x: &plane [-1e15, 1e15]
  data_y: *plane
  centroid_x: *plane
  centroid_y: *plane
inputs:
  - name: ragged-blocks
    data:
      data_x: &fine {uniform: [-1, 1], step: 0x1p-10}
      data_y: *fine
      centroid_x: *fine
      centroid_y: *fine
  - name: ties
    params: {n: 96, k: 9}
    data:
      data_x: &coarse {uniform: [-3, 3], step: 1}
      data_y: *coarse
      centroid_x: *coarse
      centroid_y: *coarse
  - name: nan-is-nearest-to-nothing
    params: {n: 4, k: 3}
    data:
      data_x: {values: [0, .nan, 1, 2]}
      data_y: *coarse
      centroid_x: {values: [0, 2, .nan]}
      centroid_y: *coarse
  - name: labels-beyond-16-bits
    params: {n: 4, k: 32800}
    data: {data_x: *coarse, data_y: *coarse, centroid_x: {formula: k - i0}, centroid_y: *coarse}
  - name: far-from-the-origin
    data:
      data_x: &far {uniform: [1000, 1016], step: 1}
      data_y: *far
      centroid_x: *far
      centroid_y: *far
