version: 1
name: fixture_sequence
kernel: sequence.mlir
args:
  - {name: x, type: i32, shape: [1]}
  - {name: middle, type: i32, shape: [1], role: scratch}
  - {name: out, type: i32, shape: [1], role: out}
launches:
  # fires: launch-dropped, launch-order-swapped
  - {entry: stash, args: [x, middle], grid: [1]}
  # fires: launch-dropped, intermediate-stale, module-reloaded
  - {entry: finish, args: [middle, out], grid: [1]}
inputs:
  - {name: large, data: {x: {constant: 100000}}, expect: {out: {constant: 300000}}}
