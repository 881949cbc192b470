"cuda_tile.module"() ({
  "cuda_tile.entry"() ({
  ^bb0(%arg0: !cuda_tile.tile<ptr<bf16>>, %arg1: !cuda_tile.tile<ptr<bf16>>, %arg2: !cuda_tile.tile<ptr<bf16>>, %arg3: !cuda_tile.tile<i32>):
    %0 = "cuda_tile.make_tensor_view"(%arg0, %arg3) : (!cuda_tile.tile<ptr<bf16>>, !cuda_tile.tile<i32>) -> !cuda_tile.tensor_view<?x2xbf16, strides=[2,1]>
    %1 = "cuda_tile.make_partition_view"(%0) : (!cuda_tile.tensor_view<?x2xbf16, strides=[2,1]>) -> !cuda_tile.partition_view<tile=(64x2), padding_value = zero, tensor_view<?x2xbf16, strides=[2,1]>>
    %2 = "cuda_tile.make_tensor_view"(%arg1, %arg3) : (!cuda_tile.tile<ptr<bf16>>, !cuda_tile.tile<i32>) -> !cuda_tile.tensor_view<?x2xbf16, strides=[2,1]>
    %3 = "cuda_tile.make_partition_view"(%2) : (!cuda_tile.tensor_view<?x2xbf16, strides=[2,1]>) -> !cuda_tile.partition_view<tile=(64x2), padding_value = zero, tensor_view<?x2xbf16, strides=[2,1]>>
    %4:2 = "cuda_tile.get_index_space_shape"(%1) : (!cuda_tile.partition_view<tile=(64x2), padding_value = zero, tensor_view<?x2xbf16, strides=[2,1]>>) -> (!cuda_tile.tile<i32>, !cuda_tile.tile<i64>)
    %5 = "cuda_tile.constant"() {value = dense<0> : tensor<i32>} : () -> !cuda_tile.tile<i32>
    %6 = "cuda_tile.constant"() {value = dense<1> : tensor<i32>} : () -> !cuda_tile.tile<i32>
    %7 = "cuda_tile.constant"() {value = dense<0.000000e+00> : tensor<64x2xbf16>} : () -> !cuda_tile.tile<64x2xbf16>
    %8 = "cuda_tile.for"(%5, %4#0, %6, %7) ({
    ^bb0(%arg4: !cuda_tile.tile<i32>, %arg5: !cuda_tile.tile<64x2xbf16>):
      %13:2 = "cuda_tile.load_view_tko"(%1, %arg4, %5) {operandSegmentSizes = array<i32: 1, 2, 0>} : (!cuda_tile.partition_view<tile=(64x2), padding_value = zero, tensor_view<?x2xbf16, strides=[2,1]>>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> (!cuda_tile.tile<64x2xbf16>, !cuda_tile.token)
      %14:2 = "cuda_tile.load_view_tko"(%3, %arg4, %5) {operandSegmentSizes = array<i32: 1, 2, 0>} : (!cuda_tile.partition_view<tile=(64x2), padding_value = zero, tensor_view<?x2xbf16, strides=[2,1]>>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> (!cuda_tile.tile<64x2xbf16>, !cuda_tile.token)
      %15 = "cuda_tile.extract"(%13#0, %5, %5) : (!cuda_tile.tile<64x2xbf16>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> !cuda_tile.tile<64x1xbf16>
      %16 = "cuda_tile.extract"(%13#0, %5, %6) : (!cuda_tile.tile<64x2xbf16>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> !cuda_tile.tile<64x1xbf16>
      %17 = "cuda_tile.extract"(%14#0, %5, %5) : (!cuda_tile.tile<64x2xbf16>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> !cuda_tile.tile<64x1xbf16>
      %18 = "cuda_tile.extract"(%14#0, %5, %6) : (!cuda_tile.tile<64x2xbf16>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>) -> !cuda_tile.tile<64x1xbf16>
      %19 = "cuda_tile.negf"(%16) : (!cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %20 = "cuda_tile.mulf"(%15, %17) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %21 = "cuda_tile.mulf"(%19, %18) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %22 = "cuda_tile.mulf"(%15, %18) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %23 = "cuda_tile.mulf"(%19, %17) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %24 = "cuda_tile.subf"(%20, %21) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %25 = "cuda_tile.addf"(%22, %23) : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x1xbf16>
      %26 = "cuda_tile.cat"(%24, %25) {dim = 1 : i64} : (!cuda_tile.tile<64x1xbf16>, !cuda_tile.tile<64x1xbf16>) -> !cuda_tile.tile<64x2xbf16>
      %27 = "cuda_tile.addf"(%arg5, %26) : (!cuda_tile.tile<64x2xbf16>, !cuda_tile.tile<64x2xbf16>) -> !cuda_tile.tile<64x2xbf16>
      "cuda_tile.continue"(%27) : (!cuda_tile.tile<64x2xbf16>) -> ()
    }) : (!cuda_tile.tile<i32>, !cuda_tile.tile<i32>, !cuda_tile.tile<i32>, !cuda_tile.tile<64x2xbf16>) -> !cuda_tile.tile<64x2xbf16>
    %9 = "cuda_tile.reduce"(%8) ({
    ^bb0(%arg4: !cuda_tile.tile<bf16>, %arg5: !cuda_tile.tile<bf16>):
      %13 = "cuda_tile.addf"(%arg4, %arg5) : (!cuda_tile.tile<bf16>, !cuda_tile.tile<bf16>) -> !cuda_tile.tile<bf16>
      "cuda_tile.yield"(%13) : (!cuda_tile.tile<bf16>) -> ()
    }) {dim = 0 : i64, identities = #cuda_tile.identities<[0.0 : bf16]>} : (!cuda_tile.tile<64x2xbf16>) -> !cuda_tile.tile<2xbf16>
    %10 = "cuda_tile.make_tensor_view"(%arg2) {operandSegmentSizes = array<i32: 1, 0, 0>} : (!cuda_tile.tile<ptr<bf16>>) -> !cuda_tile.tensor_view<2xbf16, strides=[1]>
    %11 = "cuda_tile.make_partition_view"(%10) : (!cuda_tile.tensor_view<2xbf16, strides=[1]>) -> !cuda_tile.partition_view<tile=(2), tensor_view<2xbf16, strides=[1]>>

    "cuda_tile.return"() : () -> ()
  }) {sym_name = "dotc"} : () -> ()
}) {sym_name = "blas", tileref.bytecode_version = "any"} : () -> ()
