version: 1
name: fixture_nibbles
kernel: nibbles.mlir
tolerance: exact
args:
  - {name: x, type: u8, shape: [4]}
  - {name: out, type: u8, shape: [4], role: out}
grid: [1]
inputs:
  - name: distinct
    data: {x: {values: [0x21, 0x53, 0x04, 0x18]}}
    expect: {out: {values: [0x31, 0x85, 0x58, 0x8e]}}
