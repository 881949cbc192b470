version: 1
name: fixture_control
kernel: control.mlir
# tileiras 13.4 miscompiles the value that a loop breaks with, from -O1 up.
opt-level: 0
params: {low: -2, high: 4}
args:
  - {name: low, type: i32}
  - {name: high, type: i32}
grid: [1]
domain: {low: [-100, 100], high: [-100, 100], require: ["low <= high"]}
inputs:
  - {name: across-zero, expect: {stdout: "19 5\n"}}
  - {name: silent, params: {high: 100}, expect: {stdout: ""}}
