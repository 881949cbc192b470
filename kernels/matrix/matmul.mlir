// c = a b, with f16 operands and an f32 sum. Each block makes one 32 by 32 tile of c.
!operand = !cuda_tile.tensor_view<?x?xf16, strides=[?,1]>
!product = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !operand>
!b_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !operand>
!c_tiles = !cuda_tile.partition_view<tile=(32x32), !product>

cuda_tile.module @matrix {
  entry @matmul(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %c: tile<ptr<f32>>,
                %m: tile<i32>, %k: tile<i32>, %n: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !operand
    %b_matrix = make_tensor_view %b, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !operand
    %c_matrix = make_tensor_view %c, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !product
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %b_tiles = make_partition_view %b_matrix : !b_tiles
    %c_tiles = make_partition_view %c_matrix : !c_tiles
    %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> tile<32x16xf16>, token
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column] : !b_tiles, tile<i32> -> tile<16x32xf16>, token
      %next = mmaf %left, %right, %partial : tile<32x16xf16>, tile<16x32xf16>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %t2 = store_view_tko weak %sum, %c_tiles[%row, %column] : tile<32x32xf32>, !c_tiles, tile<i32> -> token
    return
  }
}
