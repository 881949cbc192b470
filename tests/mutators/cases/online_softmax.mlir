// A softmax in two passes over tiles of 4, with a running maximum.
!vector = tensor_view<?xf32, strides=[1]>
!in_tiles = partition_view<tile=(4), padding_value = neg_inf, !vector>
!out_tiles = partition_view<tile=(4), !vector>
!floats = tile<4xf32>

cuda_tile.module @m {
  entry @online_softmax(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %x_view = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_view = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    // fires: view-extent-rounded-up, view-extent-short
    %x_tiles = make_partition_view %x_view : !in_tiles
    // fires: view-extent-rounded-up, view-extent-short
    %out_tiles = make_partition_view %out_view : !out_tiles
    // fires: tail-tile-skipped
    %count = get_index_space_shape %x_tiles : !in_tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %lowest = constant <f32: 0xFF800000> : tile<f32>
    %zero = constant <f32: 0.0> : tile<f32>
    // fires: loop-first-trip-skipped, loop-last-trip-skipped, loop-carry-dropped
    %peak, %total = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%old_peak = %lowest, %old_total = %zero) -> (tile<f32>, tile<f32>) {
      // fires: padding-changed, padding-poisoned
      %v, %read = load_view_tko weak %x_tiles[%i] : !in_tiles, tile<i32> -> !floats, token
      %local_peak = reduce %v dim=0 identities=[0xFF800000 : f32] : !floats -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %combined = maxf %p, %q : tile<f32>
          yield %combined : tile<f32>
        }
      %new_peak = maxf %old_peak, %local_peak : tile<f32>
      %new_peak_1 = reshape %new_peak : tile<f32> -> tile<1xf32>
      %new_peak_all = broadcast %new_peak_1 : tile<1xf32> -> tile<4xf32>
      %shifted = subf %v, %new_peak_all : !floats
      // fires: softmax-no-max-subtract
      %weights = exp %shifted : !floats
      %local_total = reduce %weights dim=0 identities=[0.0 : f32] : !floats -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %combined = addf %p, %q : tile<f32>
          yield %combined : tile<f32>
        }
      %fall = subf %old_peak, %new_peak : tile<f32>
      %factor = exp %fall : tile<f32>
      // fires: online-rescale-dropped
      %rescaled = mulf %old_total, %factor : tile<f32>
      // fires: accumulator-narrowed
      %new_total = addf %rescaled, %local_total : tile<f32>
      continue %new_peak, %new_total : tile<f32>, tile<f32>
    }
    %peak_1 = reshape %peak : tile<f32> -> tile<1xf32>
    %peak_all = broadcast %peak_1 : tile<1xf32> -> tile<4xf32>
    %total_1 = reshape %total : tile<f32> -> tile<1xf32>
    %total_all = broadcast %total_1 : tile<1xf32> -> tile<4xf32>
    for %i in (%c0 to %count, step %c1) : tile<i32> {
      %v, %read = load_view_tko weak %x_tiles[%i] : !in_tiles, tile<i32> -> !floats, token
      %shifted = subf %v, %peak_all : !floats
      %weights = exp %shifted : !floats
      %y = divf %weights, %total_all : !floats
      %written = store_view_tko weak %y, %out_tiles[%i] : !floats, !out_tiles, tile<i32> -> token
      continue
    }
    return
  }
}
