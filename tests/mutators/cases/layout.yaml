version: 1
name: fixture_layout
kernel: layout.mlir
tolerance: exact
args:
  - {name: x, type: i32, shape: [4, 4]}
  - {name: out, type: i32, shape: [3, 16], role: out}
grid: [1]
inputs:
  - name: squares
    data: {x: {values: [0, 1, 4, 9, 16, 2, 13, 3, 18, 12, 8, 6, 6, 8, 12, 18]}}
    expect:
      out:
        values: [
          [0, 16, 18, 6, 1, 2, 12, 8, 4, 13, 8, 12, 9, 3, 6, 18],
          [4, 9, 4, 9, 13, 3, 13, 3, 0, 1, 4, 9, 16, 2, 13, 3],
          [14, 14, 14, 14, 34, 34, 34, 34, 44, 44, 44, 44, 44, 44, 44, 44]]
