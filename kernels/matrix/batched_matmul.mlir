// c = a b for each item of a batch, with bf16 operands and an f32 sum. Each block makes one 16 by
// 32 tile of one product.
!operand = tensor_view<?x?x?xbf16, strides=[?,?,1]>
!product = tensor_view<?x?x?xf32, strides=[?,?,1]>
!a_tiles = partition_view<tile=(1x16x16), padding_value = zero, !operand>
!b_tiles = partition_view<tile=(1x16x32), padding_value = zero, !operand>
!c_tiles = partition_view<tile=(1x16x32), !product>

cuda_tile.module @matrix {
  entry @batched_matmul(%a: tile<ptr<bf16>>, %b: tile<ptr<bf16>>, %c: tile<ptr<f32>>,
                        %batch: tile<i32>, %m: tile<i32>, %k: tile<i32>, %n: tile<i32>) {
    %row, %column, %item = get_tile_block_id : tile<i32>
    %a_size = muli %m, %k : tile<i32>
    %b_size = muli %k, %n : tile<i32>
    %c_size = muli %m, %n : tile<i32>
    %a_tensor = make_tensor_view %a, shape = [%batch, %m, %k], strides = [%a_size, %k, 1]
        : tile<i32> -> !operand
    %a_tiles = make_partition_view %a_tensor : !a_tiles
    %b_tensor = make_tensor_view %b, shape = [%batch, %k, %n], strides = [%b_size, %n, 1]
        : tile<i32> -> !operand
    %b_tiles = make_partition_view %b_tensor : !b_tiles
    %c_tensor = make_tensor_view %c, shape = [%batch, %m, %n], strides = [%c_size, %n, 1]
        : tile<i32> -> !product
    %c_tiles = make_partition_view %c_tensor : !c_tiles
    %items, %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<1x16x32xf32>
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (tile<1x16x32xf32>) {
      %left, %t0 = load_view_tko weak %a_tiles[%item, %row, %step]
          : !a_tiles, tile<i32> -> tile<1x16x16xbf16>, token
      %right, %t1 = load_view_tko weak %b_tiles[%item, %step, %column]
          : !b_tiles, tile<i32> -> tile<1x16x32xbf16>, token
      %next = mmaf %left, %right, %partial
          : tile<1x16x16xbf16>, tile<1x16x32xbf16>, tile<1x16x32xf32>
      continue %next : tile<1x16x32xf32>
    }
    %t2 = store_view_tko weak %sum, %c_tiles[%item, %row, %column]
        : tile<1x16x32xf32>, !c_tiles, tile<i32> -> token
    return
  }
}
