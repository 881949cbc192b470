"cuda_tile.module"() ({
  "cuda_tile.entry"() ({
    "cuda_tile.return"() : () -> ()
  }) {sym_name = ""} : () -> ()
}) {sym_name = "m", tileref.bytecode_version = "any"} : () -> ()
