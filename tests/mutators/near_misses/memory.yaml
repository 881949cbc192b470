version: 1
kernel: memory.mlir
params: {n: 8}
args:
  - {name: x, type: f32, shape: [n, n]}
  - {name: out, type: f32, shape: [1], role: inout}
  - {name: copy, type: f32, shape: [1], role: scratch}
  - {name: digits, type: i32, shape: [8]}
  - {name: bins, type: i32, shape: [9], role: inout}
  - {name: n, type: i32}
launches:
  # The launches share nothing, and this one does not read what it writes.
  # spares: launch-order-swapped, grid-replicated
  - {entry: views, args: [x, out, n], grid: [1]}
  # spares: intermediate-stale, module-reloaded
  - {entry: pointers, args: [digits, bins], grid: [1]}
  - {entry: two_readings, args: [x, copy], grid: [1]}
domain: {digits: [0, 9], require: ["n % 4 == 0"]}
inputs:
  - {name: never-run, expect: {out: {constant: 1}, bins: {constant: 0}}}
