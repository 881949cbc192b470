version: 1
name: fixture_windows
kernel: windows.mlir
tolerance: exact
params: {n: 10, size: 2 * n - 4}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [size], role: inout}
  - {name: n, type: i32}
  - {name: size, type: i32}
grid: [2]
inputs:
  - name: counting
    data: {x: {formula: "index + 1"}, out: {constant: 100}}
    expect: {out: {formula: "100 + index / 4 * 2 + index % 4 + 1"}}
