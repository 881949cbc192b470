// Causal flash attention in the shape that is shipped: f16 on the tensor cores, a head of 128
// features, and blocks of 128 queries by 128 keys. It is here because it is slow to compile. A block
// carries the maximum score, the sum of the weights and their mix of v, and rescales the last two
// whenever the maximum rises.
!matrix = !cuda_tile.tensor_view<?x128xf16, strides=[128,1]>
!tiles = !cuda_tile.partition_view<tile=(128x128), padding_value = zero, !matrix>
!transposed = !cuda_tile.partition_view<tile=(128x128), padding_value = zero, !matrix, dim_map=[1, 0]>
!o_tiles = !cuda_tile.partition_view<tile=(128x128), !matrix>

cuda_tile.module @attention {
  entry @wide_attention(%q: tile<ptr<f16>>, %k: tile<ptr<f16>>, %v: tile<ptr<f16>>, %o: tile<ptr<f16>>,
                        %m: tile<i32>, %n: tile<i32>, %scale: tile<f32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    // Nothing is promised of the alignment of k and v, which makes it several times slower to compile.
    %q_aligned = assume div_by<16>, %q : tile<ptr<f16>>
    %o_aligned = assume div_by<16>, %o : tile<ptr<f16>>
    %q_matrix = make_tensor_view %q_aligned, shape = [%m, 128], strides = [128, 1] : tile<i32> -> !matrix
    %k_matrix = make_tensor_view %k, shape = [%n, 128], strides = [128, 1] : tile<i32> -> !matrix
    %v_matrix = make_tensor_view %v, shape = [%n, 128], strides = [128, 1] : tile<i32> -> !matrix
    %o_matrix = make_tensor_view %o_aligned, shape = [%m, 128], strides = [128, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !tiles
    %k_tiles = make_partition_view %k_matrix : !transposed
    %v_tiles = make_partition_view %v_matrix : !tiles
    %o_tiles = make_partition_view %o_matrix : !o_tiles

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c128 = constant <i32: 128> : tile<i32>
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<128x128xf32>
    %queries, %t0 = load_view_tko weak %q_tiles[%band, %c0] : !tiles, tile<i32> -> tile<128x128xf16>, token

    // The last key that each query sees: the one at its own position, if there are so many.
    %lane = iota : tile<128xi32>
    %first_query = muli %band, %c128 : tile<i32>
    %first_query1 = reshape %first_query : tile<i32> -> tile<1xi32>
    %first_queries = broadcast %first_query1 : tile<1xi32> -> tile<128xi32>
    %query = addi %first_queries, %lane : tile<128xi32>
    %last_key = subi %n, %c1 : tile<i32>
    %last_key1 = reshape %last_key : tile<i32> -> tile<1xi32>
    %last_keys = broadcast %last_key1 : tile<1xi32> -> tile<128xi32>
    %horizon = mini %query, %last_keys signed : tile<128xi32>
    %horizon_column = reshape %horizon : tile<128xi32> -> tile<128x1xi32>
    %horizons = broadcast %horizon_column : tile<128x1xi32> -> tile<128x128xi32>

    // Blocks of keys above the diagonal are wholly hidden, and are passed over.
    %key_blocks, %columns = get_index_space_shape %v_tiles : !tiles -> tile<i32>
    %to_diagonal = addi %band, %c1 : tile<i32>
    %steps = mini %key_blocks, %to_diagonal signed : tile<i32>

    %zeros = constant <f32: 0.0> : tile<128x128xf32>
    %hidden = constant <f32: 0xFF800000> : tile<128x128xf32>
    %no_peak = constant <f32: 0xFF800000> : tile<128xf32>
    %no_sum = constant <f32: 0.0> : tile<128xf32>
    %peak, %sum, %mix = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%old_peak = %no_peak, %old_sum = %no_sum, %old_mix = %zeros) -> (tile<128xf32>, tile<128xf32>, tile<128x128xf32>) {
      %keys, %t1 = load_view_tko weak %k_tiles[%c0, %step] : !transposed, tile<i32> -> tile<128x128xf16>, token
      %dots = mmaf %queries, %keys, %zeros : tile<128x128xf16>, tile<128x128xf16>, tile<128x128xf32>
      %scaled = mulf %dots, %scales : tile<128x128xf32>

      %first_key = muli %step, %c128 : tile<i32>
      %first_key1 = reshape %first_key : tile<i32> -> tile<1xi32>
      %first_keys = broadcast %first_key1 : tile<1xi32> -> tile<128xi32>
      %key = addi %first_keys, %lane : tile<128xi32>
      %key_row = reshape %key : tile<128xi32> -> tile<1x128xi32>
      %key_rows = broadcast %key_row : tile<1x128xi32> -> tile<128x128xi32>
      %is_seen = cmpi less_than_or_equal %key_rows, %horizons, signed : tile<128x128xi32> -> tile<128x128xi1>
      %score = select %is_seen, %scaled, %hidden : tile<128x128xi1>, tile<128x128xf32>

      %tile_peak = reduce %score dim=1 identities=[0xFF800000 : f32] : tile<128x128xf32> -> tile<128xf32>
        (%lhs: tile<f32>, %rhs: tile<f32>) {
          %both = maxf %lhs, %rhs : tile<f32>
          yield %both : tile<f32>
        }
      %new_peak = maxf %old_peak, %tile_peak : tile<128xf32>
      %new_peak_column = reshape %new_peak : tile<128xf32> -> tile<128x1xf32>
      %peaks = broadcast %new_peak_column : tile<128x1xf32> -> tile<128x128xf32>
      %shifted = subf %score, %peaks : tile<128x128xf32>
      %weight = exp %shifted : tile<128x128xf32>

      // On the first trip this is exp(-inf) = 0.
      %drop = subf %old_peak, %new_peak : tile<128xf32>
      %rescale = exp %drop : tile<128xf32>
      %tile_sum = reduce %weight dim=1 identities=[0.0 : f32] : tile<128x128xf32> -> tile<128xf32>
        (%lhs: tile<f32>, %rhs: tile<f32>) {
          %both = addf %lhs, %rhs : tile<f32>
          yield %both : tile<f32>
        }
      %new_sum = fma %old_sum, %rescale, %tile_sum : tile<128xf32>

      %rescale_column = reshape %rescale : tile<128xf32> -> tile<128x1xf32>
      %rescales = broadcast %rescale_column : tile<128x1xf32> -> tile<128x128xf32>
      %kept = mulf %old_mix, %rescales : tile<128x128xf32>
      %rounded = ftof %weight : tile<128x128xf32> -> tile<128x128xf16>
      %values, %t2 = load_view_tko weak %v_tiles[%step, %c0] : !tiles, tile<i32> -> tile<128x128xf16>, token
      %new_mix = mmaf %rounded, %values, %kept : tile<128x128xf16>, tile<128x128xf16>, tile<128x128xf32>
      continue %new_peak, %new_sum, %new_mix : tile<128xf32>, tile<128xf32>, tile<128x128xf32>
    }
    %sum_column = reshape %sum : tile<128xf32> -> tile<128x1xf32>
    %sums = broadcast %sum_column : tile<128x1xf32> -> tile<128x128xf32>
    %mean = divf %mix, %sums : tile<128x128xf32>
    %narrow = ftof %mean : tile<128x128xf32> -> tile<128x128xf16>
    %t3 = store_view_tko weak %narrow, %o_tiles[%band, %c0] : tile<128x128xf16>, !o_tiles, tile<i32> -> token
    return
  }
}
