// flash_attn with both products on bf16 operands. The weights are rounded to bf16 for their product
// with v, but not for their sum.
!operand = !cuda_tile.tensor_view<?x?xbf16, strides=[?,1]>
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(16x64), padding_value = zero, !operand>
!k_tiles = !cuda_tile.partition_view<tile=(64x32), padding_value = zero, !operand, dim_map=[1, 0]>
!v_tiles = !cuda_tile.partition_view<tile=(32x64), padding_value = zero, !operand>
!o_tiles = !cuda_tile.partition_view<tile=(16x64), !matrix>

cuda_tile.module @attention {
  entry @flash_attn_bf16(%q: tile<ptr<bf16>>, %k: tile<ptr<bf16>>, %v: tile<ptr<bf16>>,
                         %o: tile<ptr<f32>>,
                         %m: tile<i32>, %n: tile<i32>, %d: tile<i32>, %scale: tile<f32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %q_matrix = make_tensor_view %q, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !operand
    %k_matrix = make_tensor_view %k, shape = [%n, %d], strides = [%d, 1] : tile<i32> -> !operand
    %v_matrix = make_tensor_view %v, shape = [%n, %d], strides = [%d, 1] : tile<i32> -> !operand
    %o_matrix = make_tensor_view %o, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !q_tiles
    %k_tiles = make_partition_view %k_matrix : !k_tiles
    %v_tiles = make_partition_view %v_matrix : !v_tiles
    %o_tiles = make_partition_view %o_matrix : !o_tiles
    %steps, %columns = get_index_space_shape %v_tiles : !v_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c32 = constant <i32: 32> : tile<i32>
    %lane = iota : tile<32xi32>
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<16x32xf32>
    %queries, %t0 = load_view_tko weak %q_tiles[%band, %c0] : !q_tiles, tile<i32> -> tile<16x64xbf16>, token

    %zeros = constant <f32: 0.0> : tile<16x32xf32>
    %hidden = constant <f32: 0xFF800000> : tile<16x32xf32>
    %no_peak = constant <f32: 0xFF800000> : tile<16xf32>
    %no_sum = constant <f32: 0.0> : tile<16xf32>
    %no_mix = constant <f32: 0.0> : tile<16x64xf32>
    %peak, %sum, %mix = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%old_peak = %no_peak, %old_sum = %no_sum, %old_mix = %no_mix) -> (tile<16xf32>, tile<16xf32>, tile<16x64xf32>) {
      %keys, %t1 = load_view_tko weak %k_tiles[%c0, %step] : !k_tiles, tile<i32> -> tile<64x32xbf16>, token
      %dots = mmaf %queries, %keys, %zeros : tile<16x64xbf16>, tile<64x32xbf16>, tile<16x32xf32>
      %scaled = mulf %dots, %scales : tile<16x32xf32>

      // A padded key scores 0, which would count in the softmax.
      %passed = muli %step, %c32 : tile<i32>
      %left = subi %n, %passed : tile<i32>
      %left1 = reshape %left : tile<i32> -> tile<1xi32>
      %lefts = broadcast %left1 : tile<1xi32> -> tile<32xi32>
      %is_key = cmpi less_than %lane, %lefts, signed : tile<32xi32> -> tile<32xi1>
      %is_key_row = reshape %is_key : tile<32xi1> -> tile<1x32xi1>
      %mask = broadcast %is_key_row : tile<1x32xi1> -> tile<16x32xi1>
      %score = select %mask, %scaled, %hidden : tile<16x32xi1>, tile<16x32xf32>

      %tile_peak = reduce %score dim=1 identities=[0xFF800000 : f32] : tile<16x32xf32> -> tile<16xf32>
        (%lhs: tile<f32>, %rhs: tile<f32>) {
          %both = maxf %lhs, %rhs : tile<f32>
          yield %both : tile<f32>
        }
      %new_peak = maxf %old_peak, %tile_peak : tile<16xf32>
      %new_peak_column = reshape %new_peak : tile<16xf32> -> tile<16x1xf32>
      %peaks = broadcast %new_peak_column : tile<16x1xf32> -> tile<16x32xf32>
      %shifted = subf %score, %peaks : tile<16x32xf32>
      %weight = exp %shifted : tile<16x32xf32>

      // On the first trip this is exp(-inf) = 0.
      %drop = subf %old_peak, %new_peak : tile<16xf32>
      %rescale = exp %drop : tile<16xf32>
      %tile_sum = reduce %weight dim=1 identities=[0.0 : f32] : tile<16x32xf32> -> tile<16xf32>
        (%lhs: tile<f32>, %rhs: tile<f32>) {
          %both = addf %lhs, %rhs : tile<f32>
          yield %both : tile<f32>
        }
      %new_sum = fma %old_sum, %rescale, %tile_sum : tile<16xf32>

      %rescale_column = reshape %rescale : tile<16xf32> -> tile<16x1xf32>
      %rescales = broadcast %rescale_column : tile<16x1xf32> -> tile<16x64xf32>
      %kept = mulf %old_mix, %rescales : tile<16x64xf32>
      %values, %t2 = load_view_tko weak %v_tiles[%step, %c0] : !v_tiles, tile<i32> -> tile<32x64xbf16>, token
      %rounded = ftof %weight : tile<16x32xf32> -> tile<16x32xbf16>
      %new_mix = mmaf %rounded, %values, %kept : tile<16x32xbf16>, tile<32x64xbf16>, tile<16x64xf32>
      continue %new_peak, %new_sum, %new_mix : tile<16xf32>, tile<16xf32>, tile<16x64xf32>
    }
    %sum_column = reshape %sum : tile<16xf32> -> tile<16x1xf32>
    %sums = broadcast %sum_column : tile<16x1xf32> -> tile<16x64xf32>
    %mean = divf %mix, %sums : tile<16x64xf32>
    %t3 = store_view_tko weak %mean, %o_tiles[%band, %c0] : tile<16x64xf32>, !o_tiles, tile<i32> -> token
    return
  }
}
