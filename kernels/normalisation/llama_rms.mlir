// out = x rsqrt(mean(x^2) + eps) w for each row. A block takes 4 rows of at most 64 values.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!padded = partition_view<tile=(4x64), padding_value = zero, !matrix>
!tiles = partition_view<tile=(4x64), !matrix>
!weights = partition_view<tile=(64), !vector>
!band = tile<4x64xf32>

cuda_tile.module @normalisation {
  entry @llama_rms(%x: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>, %rows: tile<i32>,
                   %d: tile<i32>, %eps: tile<f32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%rows, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !padded
    %value, %t0 = load_view_tko weak %x_tiles[%band, %c0] : !padded, tile<i32> -> !band, token

    %square = mulf %value, %value : !band
    %energy = reduce %square dim=1 identities=[0.0 : f32] : !band -> tile<4xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %d signed : tile<i32> -> tile<f32>
    %length1 = reshape %length : tile<f32> -> tile<1xf32>
    %lengths = broadcast %length1 : tile<1xf32> -> tile<4xf32>
    %eps1 = reshape %eps : tile<f32> -> tile<1xf32>
    %floors = broadcast %eps1 : tile<1xf32> -> tile<4xf32>
    %mean = divf %energy, %lengths : tile<4xf32>
    %floored = addf %mean, %floors : tile<4xf32>
    %factor = rsqrt %floored : tile<4xf32>
    %factor1 = reshape %factor : tile<4xf32> -> tile<4x1xf32>
    %factors = broadcast %factor1 : tile<4x1xf32> -> !band
    %unit = mulf %value, %factors : !band

    %w_vector = make_tensor_view %w, shape = [%d], strides = [1] : tile<i32> -> !vector
    %w_tiles = make_partition_view %w_vector : !weights
    %gain, %t1 = load_view_tko weak %w_tiles[%c0] : !weights, tile<i32> -> tile<64xf32>, token
    %gain1 = reshape %gain : tile<64xf32> -> tile<1x64xf32>
    %gains = broadcast %gain1 : tile<1x64xf32> -> !band
    %scaled = mulf %unit, %gains : !band

    %out_matrix = make_tensor_view %out, shape = [%rows, %d], strides = [%d, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t2 = store_view_tko weak %scaled, %out_tiles[%band, %c0] : !band, !tiles, tile<i32> -> token
    return
  }
}
