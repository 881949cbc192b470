// out = scale a b^T, as in a linear layer whose weights are stored out by in. Each block makes one
// 32 by 32 tile of out, and the view of b does the transposing.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !matrix>
!b_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix, dim_map=[1, 0]>
!out_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @matrix {
  entry @matmul_bt(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                   %m: tile<i32>, %k: tile<i32>, %n: tile<i32>, %scale: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %b_matrix = make_tensor_view %b, shape = [%n, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %out_matrix = make_tensor_view %out, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %b_tiles = make_partition_view %b_matrix : !b_tiles
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> tile<32x16xf32>, token
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column] : !b_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %left, %right, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<32x32xf32>
    %scaled = mulf %sum, %scales : tile<32x32xf32>
    %t2 = store_view_tko weak %scaled, %out_tiles[%row, %column] : tile<32x32xf32>, !out_tiles, tile<i32> -> token
    return
  }
}
