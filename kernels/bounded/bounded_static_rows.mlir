// c = a b, stored straight from the accumulator into the 40 by 72 corner of a larger row-major
// matrix. The extents are part of the types. The grid covers the whole matrix, so a tile may be
// full, partial or empty. The view clips a partial one, and a block with an empty one returns.
!tall = tensor_view<40x?xf16, strides=[?,1]>
!wide = tensor_view<?x72xf16, strides=[72,1]>
!corner = tensor_view<40x72xf32, strides=[?,1]>
!a_tiles = partition_view<tile=(32x16), padding_value = zero, !tall>
!b_tiles = partition_view<tile=(16x32), padding_value = zero, !wide>
!c_tiles = partition_view<tile=(32x32), !corner>
!left = tile<32x16xf16>
!right = tile<16x32xf16>
!block = tile<32x32xf32>

cuda_tile.module @bounded {
  entry @bounded_static_rows(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %c: tile<ptr<f32>>,
                             %k: tile<i32>, %columns: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c_corner = make_tensor_view %c, shape = [40, 72], strides = [%columns, 1]
        : tile<i32> -> !corner
    %c_tiles = make_partition_view %c_corner : !c_tiles
    %tiles_down, %tiles_across = get_index_space_shape %c_tiles : !c_tiles -> tile<i32>
    %below = cmpi greater_than_or_equal %row, %tiles_down, signed : tile<i32> -> tile<i1>
    %beside = cmpi greater_than_or_equal %column, %tiles_across, signed : tile<i32> -> tile<i1>
    %empty = ori %below, %beside : tile<i1>
    if %empty {
      return
    }

    %a_tall = make_tensor_view %a, shape = [40, %k], strides = [%k, 1] : tile<i32> -> !tall
    %a_tiles = make_partition_view %a_tall : !a_tiles
    %b_wide = make_tensor_view %b, shape = [%k, 72], strides = [72, 1] : tile<i32> -> !wide
    %b_tiles = make_partition_view %b_wide : !b_tiles
    %bands, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !block
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!block) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !left, token
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column]
          : !b_tiles, tile<i32> -> !right, token
      %next = mmaf %left, %right, %partial : !left, !right, !block
      continue %next : !block
    }
    %stored = store_view_tko weak %sum, %c_tiles[%row, %column]
        : !block, !c_tiles, tile<i32> -> token
    return
  }
}
