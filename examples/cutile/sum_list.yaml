# A list of arrays: a table of each one's address, size and stride, then the list's length.
version: 1
kernel: sum_list.tileirbc  # from indexing.py
abi: cutile
reference: {python: "refs.py:sum_list"}
tolerance: exact
params: {n: 77, na: 77, nb: 40, nc: 90}
args:
  - {name: a, type: i32, shape: [na]}
  - {name: b, type: i32, shape: [nb]}
  - {name: c, type: i32, shape: [nc]}
  - {name: arrays, type: i64, shape: [9], abi: flat}
  - {name: out, type: i32, shape: [n], role: out}
launches:
  - {args: [arrays, 3, out], grid: ["cdiv(n, 32)"]}
domain:
  n: [1, 4096]
  na: [1, 4096]
  nb: [1, 4096]
  nc: [1, 4096]
  a: [-1000000, 1000000]
  b: [-1000000, 1000000]
  c: [-1000000, 1000000]
  arrays: {fixed: {addresses: [a, na, 1, b, nb, 1, c, nc, 1]}}
inputs:
  - {name: ragged}
  - {name: alike, params: {n: 64, na: 64, nb: 64, nc: 64}}
