version: 1
kernel: lock.mlir
params: {room: 4}
args:
  - {name: lock, type: i32, shape: [1], role: inout}
  - {name: count, type: i32, shape: [1], role: inout}
  - {name: room, type: i32}
grid: [4]
inputs:
  - name: roomy
    data: {lock: {constant: 0}, count: {constant: 0}}
    expect: {lock: {constant: 0}, count: {constant: 4}}
  - name: cramped
    params: {room: 1}
    data: {lock: {constant: 0}, count: {constant: 0}}
    expect: {assert: true}
