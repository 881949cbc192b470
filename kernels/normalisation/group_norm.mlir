// out = (x - mean) rsqrt(variance + eps) gamma + beta, with the moments of each group of channels
// of a sample. A block takes one group of at most 8 channels, and walks its pixels three times.
!halves = tensor_view<?x?xf16, strides=[?,1]>
!singles = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!padded = partition_view<tile=(8x16), padding_value = zero, !halves>
!tiles = partition_view<tile=(8x16), !singles>
!runs = partition_view<tile=(8), !vector>
!patch = tile<8x16xf32>
!indices = tile<8x16xi32>
!mask = tile<8x16xi1>

cuda_tile.module @normalisation {
  entry @group_norm(%x: tile<ptr<f16>>, %gamma: tile<ptr<f32>>, %beta: tile<ptr<f32>>,
                    %out: tile<ptr<f32>>, %c: tile<i32>, %hw: tile<i32>, %width: tile<i32>,
                    %eps: tile<f32>) {
    %group, %sample, %bz = get_tile_block_id : tile<i32>
    %channel = muli %group, %width : tile<i32>
    %earlier = muli %sample, %c : tile<i32>
    %plane = addi %earlier, %channel : tile<i32>
    %start = muli %plane, %hw : tile<i32>
    %x_group = offset %x, %start : tile<ptr<f16>>, tile<i32> -> tile<ptr<f16>>
    %x_matrix = make_tensor_view %x_group, shape = [%width, %hw], strides = [%hw, 1]
        : tile<i32> -> !halves
    %x_tiles = make_partition_view %x_matrix : !padded
    %bands, %steps = get_index_space_shape %x_tiles : !padded -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %size = muli %width, %hw : tile<i32>
    %length = itof %size signed : tile<i32> -> tile<f32>

    %sums = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %stored, %t0 = load_view_tko weak %x_tiles[%c0, %step]
          : !padded, tile<i32> -> tile<8x16xf16>, token
      %value = ftof %stored : tile<8x16xf16> -> !patch
      %next = addf %partial, %value : !patch
      continue %next : !patch
    }
    %sum_lanes = reshape %sums : !patch -> tile<128xf32>
    %total = reduce %sum_lanes dim=0 identities=[0.0 : f32] : tile<128xf32> -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %mean = divf %total, %length : tile<f32>
    %mean1 = reshape %mean : tile<f32> -> tile<1x1xf32>
    %means = broadcast %mean1 : tile<1x1xf32> -> !patch

    // A lane outside the group would add the square of the mean.
    %c16 = constant <i32: 16> : tile<i32>
    %row = iota : tile<8xi32>
    %row1 = reshape %row : tile<8xi32> -> tile<8x1xi32>
    %rows = broadcast %row1 : tile<8x1xi32> -> !indices
    %width1 = reshape %width : tile<i32> -> tile<1x1xi32>
    %widths = broadcast %width1 : tile<1x1xi32> -> !indices
    %is_channel = cmpi less_than %rows, %widths, signed : !indices -> !mask
    %pixel = iota : tile<16xi32>
    %pixel1 = reshape %pixel : tile<16xi32> -> tile<1x16xi32>
    %pixels = broadcast %pixel1 : tile<1x16xi32> -> !indices
    %squares = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %done = muli %step, %c16 : tile<i32>
      %left = subi %hw, %done : tile<i32>
      %left1 = reshape %left : tile<i32> -> tile<1x1xi32>
      %limit = broadcast %left1 : tile<1x1xi32> -> !indices
      %is_pixel = cmpi less_than %pixels, %limit, signed : !indices -> !mask
      %inside = andi %is_channel, %is_pixel : !mask
      %stored, %t1 = load_view_tko weak %x_tiles[%c0, %step]
          : !padded, tile<i32> -> tile<8x16xf16>, token
      %value = ftof %stored : tile<8x16xf16> -> !patch
      %shifted = subf %value, %means : !patch
      %centred = select %inside, %shifted, %zeros : !mask, !patch
      %next = fma %centred, %centred, %partial : !patch
      continue %next : !patch
    }
    %square_lanes = reshape %squares : !patch -> tile<128xf32>
    %energy = reduce %square_lanes dim=0 identities=[0.0 : f32] : tile<128xf32> -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %variance = divf %energy, %length : tile<f32>
    %floored = addf %variance, %eps : tile<f32>
    %inverse = rsqrt %floored : tile<f32>
    %inverse1 = reshape %inverse : tile<f32> -> tile<1xf32>
    %inverses = broadcast %inverse1 : tile<1xf32> -> tile<8xf32>

    %gamma_group = offset %gamma, %channel : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %beta_group = offset %beta, %channel : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %gamma_vector = make_tensor_view %gamma_group, shape = [%width], strides = [1]
        : tile<i32> -> !vector
    %gamma_tiles = make_partition_view %gamma_vector : !runs
    %beta_vector = make_tensor_view %beta_group, shape = [%width], strides = [1]
        : tile<i32> -> !vector
    %beta_tiles = make_partition_view %beta_vector : !runs
    %gain, %t2 = load_view_tko weak %gamma_tiles[%c0] : !runs, tile<i32> -> tile<8xf32>, token
    %shift, %t3 = load_view_tko weak %beta_tiles[%c0] : !runs, tile<i32> -> tile<8xf32>, token
    %factor = mulf %gain, %inverses : tile<8xf32>
    %factor1 = reshape %factor : tile<8xf32> -> tile<8x1xf32>
    %factors = broadcast %factor1 : tile<8x1xf32> -> !patch
    %shift1 = reshape %shift : tile<8xf32> -> tile<8x1xf32>
    %shifts = broadcast %shift1 : tile<8x1xf32> -> !patch

    %out_group = offset %out, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %out_matrix = make_tensor_view %out_group, shape = [%width, %hw], strides = [%hw, 1]
        : tile<i32> -> !singles
    %out_tiles = make_partition_view %out_matrix : !tiles
    for %step in (%c0 to %steps, step %c1) : tile<i32> {
      %stored, %t4 = load_view_tko weak %x_tiles[%c0, %step]
          : !padded, tile<i32> -> tile<8x16xf16>, token
      %value = ftof %stored : tile<8x16xf16> -> !patch
      %centred = subf %value, %means : !patch
      %result = fma %centred, %factors, %shifts : !patch
      %t5 = store_view_tko weak %result, %out_tiles[%c0, %step] : !patch, !tiles, tile<i32> -> token
    }
    return
  }
}
