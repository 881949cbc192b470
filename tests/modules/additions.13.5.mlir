// What 13.5 added.
!all = tile<ptr<i32, <multicast>>>
!tensor = tensor_view<8x8xi32, strides=[8,1], #cuda_tile.ptr_attr<multicast>>
!tiles = partition_view<tile=(2x2), !tensor>
!own = tensor_view<8xf32, strides=[1], #cuda_tile.ptr_attr<unicast>>
!rows = partition_view<tile=(4), !own>
!i = tile<i32>
!tile = tile<2x2xi32>
#file = #cuda_tile.di_file<"k.py" in "">
#unit = #cuda_tile.di_compile_unit<file = #file>
#declared = #cuda_tile.di_subprogram<file = #file, line = 1, name = "declared",
    linkageName = "declared", compileUnit = #unit, scopeLine = 1, flags = declaration>
#start = #cuda_tile.di_loc<loc("k.py":1:0) in #declared>
cuda_tile.module @additions {
  entry @described(%p: tile<ptr<f32>> {front.name = "x", front.aligned = #cuda_tile.div_by<16>},
      %plain: !i, %n: !i {front.least = -3 : i16, front.most = 9, front.used = true}, %last: !i) {
  }
  entry @declared() {
  } loc(#start)
  entry @unicast(%p: tile<ptr<f32, <unicast>>>, %n: !i) {
    %t = make_tensor_view %p, shape = [8], strides = [1] : tile<ptr<f32, <unicast>>> -> !own
    %v = make_partition_view %t : !rows
    %ones = constant <f32: 1.0> : tile<4xf32>
    %done = atomic_red_view_tko relaxed device %v[%n], addf, %ones inbounds = [true]
        : tile<4xf32>, !rows, !i -> token
  }
  entry @multimem(%p: !all, %n: !i) {
    %t = make_tensor_view %p, shape = [8, 8], strides = [8, 1] : !all -> !tensor
    %v = make_partition_view %t : !tiles
    %x, %t0 = multimem_load_reduce_view_tko weak %v[%n, %n] : !tiles, !i -> !tile, token
    %y, %t1 = multimem_load_reduce_view_tko acquire sys %v[%n, %n] token = %t0
        inbounds = [true, false] attributes {reduction = #cuda_tile.multimem_reduction_kind<min>}
        : !tiles, !i, token -> !tile, token
    %t2 = multimem_reduce_view_tko release sys %v, %x[%n, %n] token = %t1 inbounds = [true, true]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<max>}
        : !tiles, !tile, !i, token -> token
    %t3 = multimem_reduce_view_tko relaxed device %v, %x[%n, %n]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<and>} : !tiles, !tile, !i -> token
    %t4 = multimem_reduce_view_tko relaxed device %v, %x[%n, %n]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<or>} : !tiles, !tile, !i -> token
    %t5 = multimem_reduce_view_tko relaxed device %v, %x[%n, %n]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<xor>} : !tiles, !tile, !i -> token
    %t6 = multimem_reduce_view_tko relaxed device %v, %x[%n, %n]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<umin>} : !tiles, !tile, !i -> token
    %t7 = multimem_reduce_view_tko relaxed device %v, %x[%n, %n]
        attributes {reduction = #cuda_tile.multimem_reduction_kind<umax>} : !tiles, !tile, !i -> token
    %t8 = multimem_store_view_tko weak %v, %y[%n, %n] : !tiles, !tile, !i -> token
    %t9 = multimem_store_view_tko release sys %v, %y[%n, %n] token = %t8 inbounds = [false, true]
        : !tiles, !tile, !i, token -> token
  }
}
