version: 1
kernel: loop_until.mlir
reference: loop_until
tolerance: {rtol: 1e-6, atol: 0}
# From -O1 up, tileiras 13.4.92 miscompiles the tile that this loop breaks with
# (NVIDIA/cuda-tile issue 25).
opt-level: 0
params: {n: 100, eps: 0.0078125, fuel: 40}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
  - {name: eps, type: f32}
  - {name: fuel, type: i32}
grid: [1]
domain: {n: [1, 128], x: [0, 1e18], eps: [1e-30, 1e30], fuel: [0, 0x10000]}
inputs:
  - {name: ragged-settling, data: {x: {uniform: [0.5, 50], set: {-1: 900}}}}
  - {name: out-of-fuel, params: {n: 128, fuel: 3}, data: {x: {uniform: [2, 900]}}}
  - {name: already-roots, params: {n: 5}, data: {x: {constant: 1}}}
  - {name: error-equal-to-eps, params: {n: 3, eps: 3}, data: {x: {values: [2, 4, 1]}}}
  - {name: never-settling, params: {n: 2, eps: 0x1p-40, fuel: 301}, data: {x: {values: [2, 3]}}}
