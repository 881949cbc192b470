// c = a @ b in tiles of 16. The rows of a lie `lda` apart.
!halves = tensor_view<?x?xf16, strides=[?,1]>
!floats = tensor_view<?x?xf32, strides=[?,1]>
!in_tiles = partition_view<tile=(16x16), padding_value = zero, !halves>
!out_tiles = partition_view<tile=(16x16), !floats>
!operand = tile<16x16xf16>
!sum = tile<16x16xf32>

cuda_tile.module @m {
  entry @matmul(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %c: tile<ptr<f32>>,
                %m: tile<i32>, %k: tile<i32>, %n: tile<i32>, %lda: tile<i32>) {
    // fires: block-axes-swapped, block-id-zero
    %row, %column, %z = get_tile_block_id : tile<i32>
    // fires: strides-swapped, stride-as-extent
    %a_view = make_tensor_view %a, shape = [%m, %k], strides = [%lda, 1] : tile<i32> -> !halves
    %b_view = make_tensor_view %b, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !halves
    %c_view = make_tensor_view %c, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !floats
    %a_tiles = make_partition_view %a_view : !in_tiles
    // fires: dim-map-reversed
    %b_tiles = make_partition_view %b_view : !in_tiles
    %c_tiles = make_partition_view %c_view : !out_tiles
    // fires: shape-query-swapped
    %tiles:2 = get_index_space_shape %a_tiles : !in_tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zero = constant <f32: 0.0> : !sum
    %total = for %i in (%c0 to %tiles#1, step %c1) : tile<i32> iter_values(%sum = %zero) -> (!sum) {
      // fires: indices-swapped, float-format-confused
      %x, %x_read = load_view_tko weak %a_tiles[%row, %i] : !in_tiles, tile<i32> -> !operand, token
      %y, %y_read = load_view_tko weak %b_tiles[%i, %column] : !in_tiles, tile<i32> -> !operand, token
      // fires: mma-accumulator-dropped, mma-operand-transposed, mma-inputs-narrowed
      %next = mmaf %x, %y, %sum : !operand, !operand, !sum
      continue %next : !sum
    }
    %written = store_view_tko weak %total, %c_tiles[%row, %column] : !sum, !out_tiles, tile<i32> -> token
    return
  }
}
