// The memory that 13.3 added: strided and gathering views, allocations, and kinds of global.
!tensor = tensor_view<64x64xf32, strides=[64,1]>
!windows = strided_view<tile=(4x8), traversal_strides=[2,3], !tensor, dim_map=[1, 0]>
!rows = gather_scatter_view<tile=(4x8), padding_value = zero, !tensor, sparse_dim=0>
cuda_tile.module @memory attributes {producer = "token test"} {
  global private @hidden <i8: 0> : tile<16xi8>
  global constant @fixed <f64: [1.0, 2.0]> : tile<2xf64>
  entry @memory(%p: tile<ptr<f32>>, %i: tile<i32>, %j: tile<i64>)
      optimization_hints=<default = {entry = 8}> {
    %own = alloca num_elem = 16, alignment = 4 : tile<ptr<f32>>
    %shared = alloca num_elem = 0, alignment = 16 global : tile<ptr<i64>>
    %t = make_tensor_view %p, shape = [64, 64], strides = [64, 1] : !tensor
    %windows = make_strided_view %t : !windows
    %padded = make_strided_view %t
        : strided_view<tile=(2x2), traversal_strides=[1,1], padding_value = nan, !tensor>
    %rows = make_gather_scatter_view %t : !rows
    %columns = make_gather_scatter_view %t : gather_scatter_view<tile=(4x8), !tensor, sparse_dim=1>
    %which = iota : tile<4xi32>
    %x, %t0 = load_view_tko weak %rows[%which, %i] : !rows, tile<4xi32>, tile<i32> -> tile<4x8xf32>, token
    %t1 = atomic_red_view_tko relaxed device %windows[%i, %i], addf, %x token = %t0
        : tile<4x8xf32>, !windows, tile<i32> -> token
    %t2 = atomic_red_view_tko relaxed tl_blk %windows[%i, %j], addf, %x
        : tile<4x8xf32>, !windows, tile<i32>, tile<i64> -> token
  }
}
