# Stream compaction: a scan, then a scatter. The rest of `kept` is left alone.
version: 1
kernel: compact.tileirbc  # from indexing.py
abi: cutile
reference: {python: "refs.py:compact"}
tolerance: exact
params: {n: 77}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: kept, type: i32, shape: [n], role: out}
  - {name: count, type: i32, shape: [1], role: out}
grid: [1]
domain:
  n: [1, 65536]
inputs:
  - {name: ragged, data: {x: {uniform: [-3, 5]}}}
  - {name: all-kept, params: {n: 64}, data: {x: {uniform: [1, 1000]}}}
  - {name: none-kept, params: {n: 5}, data: {x: {uniform: [-9, 0]}}}
