// out = base + scale h b^T: the low-rank update of a linear layer. Each block makes one 16 by 16
// tile of out, and takes the rank 8 at a time.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!factors = partition_view<tile=(16x8), padding_value = zero, !matrix>
!tiles = partition_view<tile=(16x16), !matrix>
!square = tile<16x16xf32>

cuda_tile.module @transformer {
  entry @lora_out(%base: tile<ptr<f32>>, %h: tile<ptr<f32>>, %b: tile<ptr<f32>>,
                  %out: tile<ptr<f32>>, %m: tile<i32>, %r: tile<i32>, %n: tile<i32>,
                  %scale: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %h_matrix = make_tensor_view %h, shape = [%m, %r], strides = [%r, 1] : tile<i32> -> !matrix
    %h_tiles = make_partition_view %h_matrix : !factors
    %b_matrix = make_tensor_view %b, shape = [%n, %r], strides = [%r, 1] : tile<i32> -> !matrix
    %b_tiles = make_partition_view %b_matrix : !factors
    %rows, %steps = get_index_space_shape %h_tiles : !factors -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %update = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!square) {
      %left, %t0 = load_view_tko weak %h_tiles[%row, %step]
          : !factors, tile<i32> -> tile<16x8xf32>, token
      %weight, %t1 = load_view_tko weak %b_tiles[%column, %step]
          : !factors, tile<i32> -> tile<16x8xf32>, token
      %right = permute %weight [1, 0] : tile<16x8xf32> -> tile<8x16xf32>
      %next = mmaf %left, %right, %partial : tile<16x8xf32>, tile<8x16xf32>, !square
      continue %next : !square
    }

    %base_matrix = make_tensor_view %base, shape = [%m, %n], strides = [%n, 1]
        : tile<i32> -> !matrix
    %base_tiles = make_partition_view %base_matrix : !tiles
    %frozen, %t2 = load_view_tko weak %base_tiles[%row, %column]
        : !tiles, tile<i32> -> !square, token
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> !square
    %result = fma %update, %scales, %frozen : !square
    %out_matrix = make_tensor_view %out, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t3 = store_view_tko weak %result, %out_tiles[%row, %column]
        : !square, !tiles, tile<i32> -> token
    return
  }
}
