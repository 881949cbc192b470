// out = a w + bias. Each block makes one 16 by 16 tile of out, and starts its sum from the bias.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!padded = partition_view<tile=(16x16), padding_value = zero, !matrix>
!tiles = partition_view<tile=(16x16), !matrix>
!runs = partition_view<tile=(16), !vector>
!square = tile<16x16xf32>

cuda_tile.module @matrix {
  entry @linear_bias(%a: tile<ptr<f32>>, %w: tile<ptr<f32>>, %bias: tile<ptr<f32>>,
                     %out: tile<ptr<f32>>, %m: tile<i32>, %k: tile<i32>, %n: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !padded
    %w_matrix = make_tensor_view %w, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %w_tiles = make_partition_view %w_matrix : !padded
    %bias_vector = make_tensor_view %bias, shape = [%n], strides = [1] : tile<i32> -> !vector
    %bias_tiles = make_partition_view %bias_vector : !runs
    %rows, %steps = get_index_space_shape %a_tiles : !padded -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %shift, %t0 = load_view_tko weak %bias_tiles[%column] : !runs, tile<i32> -> tile<16xf32>, token
    %shift1 = reshape %shift : tile<16xf32> -> tile<1x16xf32>
    %shifts = broadcast %shift1 : tile<1x16xf32> -> !square
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %shifts) -> (!square) {
      %left, %t1 = load_view_tko weak %a_tiles[%row, %step] : !padded, tile<i32> -> !square, token
      %right, %t2 = load_view_tko weak %w_tiles[%step, %column]
          : !padded, tile<i32> -> !square, token
      %next = mmaf %left, %right, %partial : !square, !square, !square
      continue %next : !square
    }

    %out_matrix = make_tensor_view %out, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t3 = store_view_tko weak %sum, %out_tiles[%row, %column] : !square, !tiles, tile<i32> -> token
    return
  }
}
