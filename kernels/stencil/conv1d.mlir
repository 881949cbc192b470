// out[i] = sum(x[i + t] w[t]) over k taps. Each block makes 128 outputs. Tap t sees x through a
// view that starts t elements in.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xf32>

cuda_tile.module @stencil {
  entry @conv1d(%x: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>,
                %k: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !values
    %sum = for %t in (%c0 to %k, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (!values) {
      %shifted = offset %x, %t : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %shifted_vector = make_tensor_view %shifted, shape = [%n], strides = [1]
          : tile<i32> -> !vector
      %shifted_tiles = make_partition_view %shifted_vector : !tiles
      %window, %t0 = load_view_tko weak %shifted_tiles[%block] : !tiles, tile<i32> -> !values, token
      %tap_at = offset %w, %t : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %tap, %t1 = load_ptr_tko weak %tap_at : tile<ptr<f32>> -> tile<f32>, token
      %tap1 = reshape %tap : tile<f32> -> tile<1xf32>
      %taps = broadcast %tap1 : tile<1xf32> -> tile<128xf32>
      %next = fma %window, %taps, %partial : !values
      continue %next : !values
    }

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %stored = store_view_tko weak %sum, %out_tiles[%block] : !values, !tiles, tile<i32> -> token
    return
  }
}
