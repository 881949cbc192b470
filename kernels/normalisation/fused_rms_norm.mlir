// With y = x + residual, out = y rsqrt(mean(y^2) + eps) w for each row. The inputs are bf16, and
// the arithmetic is f32. A block takes one row of at most 128 values.
!halves = tensor_view<?x?xbf16, strides=[?,1]>
!vector = tensor_view<?xbf16, strides=[1]>
!singles = tensor_view<?x?xf32, strides=[?,1]>
!padded = partition_view<tile=(1x128), padding_value = zero, !halves>
!weights = partition_view<tile=(128), !vector>
!tiles = partition_view<tile=(1x128), !singles>
!row = tile<1x128xf32>

cuda_tile.module @normalisation {
  entry @fused_rms_norm(%x: tile<ptr<bf16>>, %residual: tile<ptr<bf16>>, %w: tile<ptr<bf16>>,
                        %out: tile<ptr<f32>>, %rows: tile<i32>, %d: tile<i32>, %eps: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%rows, %d], strides = [%d, 1] : tile<i32> -> !halves
    %x_tiles = make_partition_view %x_matrix : !padded
    %residual_matrix = make_tensor_view %residual, shape = [%rows, %d], strides = [%d, 1]
        : tile<i32> -> !halves
    %residual_tiles = make_partition_view %residual_matrix : !padded
    %x_stored, %t0 = load_view_tko weak %x_tiles[%row, %c0]
        : !padded, tile<i32> -> tile<1x128xbf16>, token
    %residual_stored, %t1 = load_view_tko weak %residual_tiles[%row, %c0]
        : !padded, tile<i32> -> tile<1x128xbf16>, token
    %update = ftof %x_stored : tile<1x128xbf16> -> !row
    %skip = ftof %residual_stored : tile<1x128xbf16> -> !row
    %value = addf %update, %skip : !row

    %square = mulf %value, %value : !row
    %energies = reduce %square dim=1 identities=[0.0 : f32] : !row -> tile<1xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %energy = reshape %energies : tile<1xf32> -> tile<f32>
    %length = itof %d signed : tile<i32> -> tile<f32>
    %mean = divf %energy, %length : tile<f32>
    %floored = addf %mean, %eps : tile<f32>
    %factor = rsqrt %floored : tile<f32>
    %factor1 = reshape %factor : tile<f32> -> tile<1x1xf32>
    %factors = broadcast %factor1 : tile<1x1xf32> -> !row
    %unit = mulf %value, %factors : !row

    %w_vector = make_tensor_view %w, shape = [%d], strides = [1] : tile<i32> -> !vector
    %w_tiles = make_partition_view %w_vector : !weights
    %w_stored, %t2 = load_view_tko weak %w_tiles[%c0] : !weights, tile<i32> -> tile<128xbf16>, token
    %gain = ftof %w_stored : tile<128xbf16> -> tile<128xf32>
    %gains = reshape %gain : tile<128xf32> -> !row
    %scaled = mulf %unit, %gains : !row

    %out_matrix = make_tensor_view %out, shape = [%rows, %d], strides = [%d, 1]
        : tile<i32> -> !singles
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t3 = store_view_tko weak %scaled, %out_tiles[%row, %c0] : !row, !tiles, tile<i32> -> token
    return
  }
}
