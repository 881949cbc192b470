version: 1
kernel: arithmetic.mlir
pins: [nan, subnormal, rounding]
params: {whole: 3, real: 0.5, half: 2}
args:
  - {name: whole, type: i32}
  - {name: real, type: f32}
  - {name: half, type: f16}
# spares: grid-axis-short, grid-axis-ignored, launch-dropped
grid: [1]
domain: {whole: [3, 3], real: [0.5, 0.5], half: [2, 2]}
inputs:
  - {name: never-run, expect: {stdout: ""}}
