# Lloyd's algorithm, for a fixed number of rounds.
version: 1
reference: kmeans
tolerance: {rtol: 2e-6, atol: 2e-7, backward: 2e-6}
pins: [nan]
params: {n: 75, k: 5, rounds: 3}
args:
  - {name: data_x, type: f32, shape: [n]}
  - {name: data_y, type: f32, shape: [n]}
  - {name: centroid_x, type: f32, shape: [k], role: inout}
  - {name: centroid_y, type: f32, shape: [k], role: inout}
  - {name: labels, type: i32, shape: [n], role: out}
launches:
  - repeat: rounds
    launches:
      - kernel: kmeans_assign.mlir
        args: [data_x, data_y, centroid_x, centroid_y, labels, n, k]
        grid: ["cdiv(n, 32)"]
      - kernel: kmeans_centroid.mlir
        args: [data_x, data_y, labels, centroid_x, centroid_y, n]
        grid: [k]
domain:
  n: [1, 0x1000000]
  k: [1, 0x1000000]
  rounds: [1, 1000]
  data_x: &plane [-1e15, 1e15]
  data_y: *plane
  centroid_x: *plane
  centroid_y: *plane
inputs:
  - name: three-rounds
    data:
      data_x: &fine {uniform: [-1, 1], step: 0x1p-10}
      data_y: *fine
      centroid_x: *fine
      centroid_y: *fine
  - name: ties-and-empty-clusters
    params: {n: 96, k: 19, rounds: 1}
    data:
      data_x: &coarse {uniform: [-2, 2], step: 1}
      data_y: *coarse
      centroid_x: *coarse
      centroid_y: *coarse
  - name: nan-centroids-are-replaced
    params: {n: 4, k: 2, rounds: 1}
    data: {data_x: *coarse, data_y: *coarse, centroid_x: &nan {constant: .nan}, centroid_y: *nan}
  - name: labels-beyond-16-bits
    params: {n: 4, k: 32800, rounds: 1}
    data: {data_x: *coarse, data_y: *coarse, centroid_x: {formula: k - i0}, centroid_y: *coarse}
  - name: far-from-the-origin
    params: {rounds: 1}
    data:
      data_x: &far {uniform: [1000, 1016], step: 1}
      data_y: *far
      centroid_x: *far
      centroid_y: *far
