// c = a^T b, which in the backward pass of attention is both dv = p^T dout and dk = ds^T q. Each
// block makes one 32 by 32 tile of c, and transposes the tiles of a as it loads them.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!operand_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix>
!c_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @attention {
  entry @attn_bwd_mmt(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %c: tile<ptr<f32>>,
                      %m: tile<i32>, %n: tile<i32>, %d: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %b_matrix = make_tensor_view %b, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %c_matrix = make_tensor_view %c, shape = [%n, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !operand_tiles
    %b_tiles = make_partition_view %b_matrix : !operand_tiles
    %c_tiles = make_partition_view %c_matrix : !c_tiles
    %steps, %columns = get_index_space_shape %a_tiles : !operand_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %stored, %t0 = load_view_tko weak %a_tiles[%step, %row] : !operand_tiles, tile<i32> -> tile<16x32xf32>, token
      %left = permute %stored [1, 0] : tile<16x32xf32> -> tile<32x16xf32>
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column] : !operand_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %left, %right, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %t2 = store_view_tko weak %sum, %c_tiles[%row, %column] : tile<32x32xf32>, !c_tiles, tile<i32> -> token
    return
  }
}
