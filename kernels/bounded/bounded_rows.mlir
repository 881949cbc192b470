// c = a b, stored straight from the accumulator into the m by n corner of a larger row-major
// matrix. The grid covers the whole matrix, so a tile may be full, partial or empty. The view clips
// a partial one, and a block with an empty one returns.
!factor = tensor_view<?x?xf16, strides=[?,1]>
!corner = tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = partition_view<tile=(32x16), padding_value = zero, !factor>
!b_tiles = partition_view<tile=(16x32), padding_value = zero, !factor>
!c_tiles = partition_view<tile=(32x32), !corner>
!left = tile<32x16xf16>
!right = tile<16x32xf16>
!block = tile<32x32xf32>

cuda_tile.module @bounded {
  entry @bounded_rows(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %c: tile<ptr<f32>>, %m: tile<i32>,
                      %k: tile<i32>, %n: tile<i32>, %columns: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c_corner = make_tensor_view %c, shape = [%m, %n], strides = [%columns, 1]
        : tile<i32> -> !corner
    %c_tiles = make_partition_view %c_corner : !c_tiles
    %tiles_down, %tiles_across = get_index_space_shape %c_tiles : !c_tiles -> tile<i32>
    %below = cmpi greater_than_or_equal %row, %tiles_down, signed : tile<i32> -> tile<i1>
    %beside = cmpi greater_than_or_equal %column, %tiles_across, signed : tile<i32> -> tile<i1>
    %empty = ori %below, %beside : tile<i1>
    if %empty {
      return
    }

    %a_factor = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !factor
    %a_tiles = make_partition_view %a_factor : !a_tiles
    %b_factor = make_tensor_view %b, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !factor
    %b_tiles = make_partition_view %b_factor : !b_tiles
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
