version: 1
kernel: kmeans_centroid.mlir
reference: kmeans_centroid
tolerance: {rtol: 2e-6, atol: 2e-7, backward: 2e-6}
params: {n: 75, k: 5}
args:
  - {name: data_x, type: f32, shape: [n]}
  - {name: data_y, type: f32, shape: [n]}
  - {name: labels, type: i32, shape: [n]}
  - {name: centroid_x, type: f32, shape: [k], role: inout}
  - {name: centroid_y, type: f32, shape: [k], role: inout}
  - {name: n, type: i32}
grid: [k]
domain:
  n: [0, 0x1000000]
  k: [1, 0x1000000]
  data_x: [-1e15, 1e15]
  data_y: [-1e15, 1e15]
inputs:
  - name: ragged-tiles
    data: &square {data_x: &near {uniform: [-1, 1]}, data_y: *near, labels: {uniform: [0, k - 1]}}
  - {name: empty-clusters, params: {n: 32, k: 40}, data: *square}
  - name: label-of-no-cluster
    params: {n: 3, k: 2}
    data: {data_x: *near, data_y: *near, labels: {values: [1, 0x10001, -1]}}
