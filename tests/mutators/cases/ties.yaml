version: 1
name: fixture_ties
kernel: ties.mlir
args:
  - {name: x, type: f32, shape: [8]}
grid: [1]
inputs:
  - name: three-maxima
    data: {x: {values: [1, 0, 5, 2, 5, 3, 5, 4]}}
    expect: {stdout: "2 2 [0, 0, 2, 2, 2, 2, 2, 2] 2 2\n"}
