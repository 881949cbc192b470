"cuda_tile.module"() ({
  "cuda_tile.entry"() ({
    "cuda_tile.return"() {operandSegmentSizes = array<i1: 1>} : () -> ()
  }) {sym_name = "k"} : () -> ()
}) {sym_name = "m", tileref.bytecode_version = "any"} : () -> ()
