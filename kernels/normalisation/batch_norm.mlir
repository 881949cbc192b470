// out = (x - mean) rsqrt(variance + eps) gamma + beta for each column. A block takes 16 channels
// and walks their rows three times: for the mean, for the variance, and to write.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!padded = partition_view<tile=(8x16), padding_value = zero, !matrix>
!tiles = partition_view<tile=(8x16), !matrix>
!runs = partition_view<tile=(16), !vector>
!patch = tile<8x16xf32>
!run = tile<16xf32>

cuda_tile.module @normalisation {
  entry @batch_norm(%x: tile<ptr<f32>>, %gamma: tile<ptr<f32>>, %beta: tile<ptr<f32>>,
                    %out: tile<ptr<f32>>, %rows: tile<i32>, %channels: tile<i32>, %eps: tile<f32>) {
    %column, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%rows, %channels], strides = [%channels, 1]
        : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !padded
    %steps, %columns = get_index_space_shape %x_tiles : !padded -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %length = itof %rows signed : tile<i32> -> tile<f32>
    %length1 = reshape %length : tile<f32> -> tile<1xf32>
    %lengths = broadcast %length1 : tile<1xf32> -> !run

    %sums = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %value, %t0 = load_view_tko weak %x_tiles[%step, %column]
          : !padded, tile<i32> -> !patch, token
      %next = addf %partial, %value : !patch
      continue %next : !patch
    }
    %total = reduce %sums dim=0 identities=[0.0 : f32] : !patch -> !run
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %mean = divf %total, %lengths : !run
    %mean1 = reshape %mean : !run -> tile<1x16xf32>
    %means = broadcast %mean1 : tile<1x16xf32> -> !patch

    // A row past the end would add the square of the mean.
    %c8 = constant <i32: 8> : tile<i32>
    %lane = iota : tile<8xi32>
    %lane1 = reshape %lane : tile<8xi32> -> tile<8x1xi32>
    %lanes = broadcast %lane1 : tile<8x1xi32> -> tile<8x16xi32>
    %squares = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %done = muli %step, %c8 : tile<i32>
      %left = subi %rows, %done : tile<i32>
      %left1 = reshape %left : tile<i32> -> tile<1x1xi32>
      %limit = broadcast %left1 : tile<1x1xi32> -> tile<8x16xi32>
      %inside = cmpi less_than %lanes, %limit, signed : tile<8x16xi32> -> tile<8x16xi1>
      %value, %t1 = load_view_tko weak %x_tiles[%step, %column]
          : !padded, tile<i32> -> !patch, token
      %shifted = subf %value, %means : !patch
      %centred = select %inside, %shifted, %zeros : tile<8x16xi1>, !patch
      %next = fma %centred, %centred, %partial : !patch
      continue %next : !patch
    }
    %energy = reduce %squares dim=0 identities=[0.0 : f32] : !patch -> !run
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %variance = divf %energy, %lengths : !run
    %eps1 = reshape %eps : tile<f32> -> tile<1xf32>
    %floors = broadcast %eps1 : tile<1xf32> -> !run
    %floored = addf %variance, %floors : !run
    %deviation = sqrt %floored : !run

    %gamma_vector = make_tensor_view %gamma, shape = [%channels], strides = [1]
        : tile<i32> -> !vector
    %gamma_tiles = make_partition_view %gamma_vector : !runs
    %beta_vector = make_tensor_view %beta, shape = [%channels], strides = [1] : tile<i32> -> !vector
    %beta_tiles = make_partition_view %beta_vector : !runs
    %gain, %t2 = load_view_tko weak %gamma_tiles[%column] : !runs, tile<i32> -> !run, token
    %shift, %t3 = load_view_tko weak %beta_tiles[%column] : !runs, tile<i32> -> !run, token
    %factor = divf %gain, %deviation : !run
    %factor1 = reshape %factor : !run -> tile<1x16xf32>
    %factors = broadcast %factor1 : tile<1x16xf32> -> !patch
    %shift1 = reshape %shift : !run -> tile<1x16xf32>
    %shifts = broadcast %shift1 : tile<1x16xf32> -> !patch

    %out_matrix = make_tensor_view %out, shape = [%rows, %channels], strides = [%channels, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    for %step in (%c0 to %steps, step %c1) : tile<i32> {
      %value, %t4 = load_view_tko weak %x_tiles[%step, %column]
          : !padded, tile<i32> -> !patch, token
      %centred = subf %value, %means : !patch
      %result = fma %centred, %factors, %shifts : !patch
      %t5 = store_view_tko weak %result, %out_tiles[%step, %column]
          : !patch, !tiles, tile<i32> -> token
    }
    return
  }
}
