version: 1
kernel: sequence.mlir
params: {index: 0}
args: [{name: out, type: i32, shape: [1], role: out}, {name: index, type: i64}]
launches:
  - {entry: check, args: [index], grid: [1]}
  - {entry: mark, args: [out, index], grid: [1]}
inputs:
  - {name: tame, expect: {out: {constant: 1}}}
  - {name: wild, params: {index: 1000000000000}, expect: {assert: true}}
