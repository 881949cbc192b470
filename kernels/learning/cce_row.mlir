// out = log(sum(exp(row))) - row[label] for each row of bf16 logits. A block reads its row once,
// and rescales its running sum whenever the maximum rises.
!vector = tensor_view<?xbf16, strides=[1]>
!tiles = partition_view<tile=(256), padding_value = neg_inf, !vector>
!run = tile<256xf32>

cuda_tile.module @learning {
  entry @cce_row(%logits: tile<ptr<bf16>>, %labels: tile<ptr<i32>>, %out: tile<ptr<f32>>,
                 %cols: tile<i32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %start = muli %row, %cols : tile<i32>
    %first = offset %logits, %start : tile<ptr<bf16>>, tile<i32> -> tile<ptr<bf16>>
    %row_vector = make_tensor_view %first, shape = [%cols], strides = [1] : tile<i32> -> !vector
    %row_tiles = make_partition_view %row_vector : !tiles
    %count = get_index_space_shape %row_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %lowest = constant <f32: 0xFF800000> : tile<f32>
    %zero = constant <f32: 0.0> : tile<f32>
    %peak, %total = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%old_peak = %lowest, %old_total = %zero) -> (tile<f32>, tile<f32>) {
      %stored, %t0 = load_view_tko weak %row_tiles[%i] : !tiles, tile<i32> -> tile<256xbf16>, token
      %value = ftof %stored : tile<256xbf16> -> !run
      %top = reduce %value dim=0 identities=[0xFF800000 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = maxf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %new_peak = maxf %old_peak, %top : tile<f32>
      %new_peak1 = reshape %new_peak : tile<f32> -> tile<1xf32>
      %peaks = broadcast %new_peak1 : tile<1xf32> -> !run
      %shifted = subf %value, %peaks : !run
      %weight = exp %shifted : !run
      %mass = reduce %weight dim=0 identities=[0.0 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %rise = subf %old_peak, %new_peak : tile<f32>
      %decay = exp %rise : tile<f32>
      %new_total = fma %old_total, %decay, %mass : tile<f32>
      continue %new_peak, %new_total : tile<f32>, tile<f32>
    }

    %label_at = offset %labels, %row : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %label, %t1 = load_ptr_tko weak %label_at : tile<ptr<i32>> -> tile<i32>, token
    %target_at = offset %first, %label : tile<ptr<bf16>>, tile<i32> -> tile<ptr<bf16>>
    %target_stored, %t2 = load_ptr_tko weak %target_at : tile<ptr<bf16>> -> tile<bf16>, token
    %target = ftof %target_stored : tile<bf16> -> tile<f32>
    %gap = subf %peak, %target : tile<f32>
    %log_total = log %total : tile<f32>
    %loss = addf %log_total, %gap : tile<f32>
    %out_at = offset %out, %row : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %t3 = store_ptr_tko weak %out_at, %loss : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
