"cuda_tile.module"() ({
^bb0(%x: !cuda_tile.tile<f32>):
  "cuda_tile.module"() ({
    "cuda_tile.entry"() ({
      %y = "cuda_tile.absf"(%x) : (!cuda_tile.tile<f32>) -> !cuda_tile.tile<f32>
      "cuda_tile.return"() : () -> ()
    }) {sym_name = "k"} : () -> ()
  }) {sym_name = "m", tileref.bytecode_version = "any"} : () -> ()
}) : () -> ()
