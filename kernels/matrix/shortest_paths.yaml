# Floyd-Warshall: a round for each vertex.
# Not exact, as the reference adds the edges of a path in another order.
version: 1
reference: shortest_paths
tolerance: {rtol: 2e-6, atol: 0}
params: {n: 13}
args:
  - {name: dist, type: f32, shape: [n, n], role: inout}
  - {name: rounds, type: i32, shape: [n]}
launches:
  - repeat: n
    counter: k
    launches:
      - {kernel: apsp_step.mlir, args: [dist, rounds + k, n], grid: [1]}
domain:
  n: [1, 32]
  dist: [0, 1e30]
  rounds: {range: [0, n - 1], fixed: {formula: i0}}
inputs:
  - {name: ragged, data: {dist: {uniform: [0, 100], step: 0x1p-6}}}
  - name: ring
    params: {n: 32}
    data: {dist: {formula: "1 + 1000 * ((i0 + 1) % n != i1)"}}
