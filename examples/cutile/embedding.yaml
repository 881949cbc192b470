# A table look-up with a gather.
version: 1
kernel: embedding.tileirbc  # from indexing.py
abi: cutile
reference: {python: "refs.py:embedding"}
tolerance: exact
params: {words: 50, width: 24, n: 21}
args:
  - {name: table, type: f16, shape: [words, width]}
  - {name: ids, type: i32, shape: [n]}
  - {name: out, type: f16, shape: [n, width], role: out}
grid: ["cdiv(n, 8)"]
domain:
  words: [1, 65536]
  width: [1, 32]
  n: [1, 65536]
  ids: [0, words - 1]
inputs:
  - {name: ragged}
  - {name: both-ends, params: {words: 2, width: 32, n: 16}}
