version: 1
name: fixture_storage
kernel: storage.mlir
args:
  - {name: out, type: i32, shape: [1], role: inout}
grid: [1]
inputs:
  - {name: free, data: {out: {constant: 0}}, expect: {out: {constant: 42}}}
  - {name: taken, data: {out: {constant: 7}}, expect: {out: {constant: 7}}}
