// adv = (reward - mean) / (deviation + eps) within each group. A block takes 4 groups, of at
// most 16 rewards each. The mean is taken in f64: where the rewards of a group are all alike, its
// rounding in f32 would be divided by little more than eps.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!padded = partition_view<tile=(4x16), padding_value = zero, !matrix>
!tiles = partition_view<tile=(4x16), !matrix>
!band = tile<4x16xf32>
!wide = tile<4x16xf64>

cuda_tile.module @learning {
  entry @grpo_adv(%rewards: tile<ptr<f32>>, %adv: tile<ptr<f32>>, %b: tile<i32>, %g: tile<i32>,
                  %eps: tile<f32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %reward_matrix = make_tensor_view %rewards, shape = [%b, %g], strides = [%g, 1]
        : tile<i32> -> !matrix
    %reward_tiles = make_partition_view %reward_matrix : !padded
    %reward, %t0 = load_view_tko weak %reward_tiles[%band, %c0] : !padded, tile<i32> -> !band, token

    %length = itof %g signed : tile<i32> -> tile<f32>
    %length1 = reshape %length : tile<f32> -> tile<1xf32>
    %lengths = broadcast %length1 : tile<1xf32> -> tile<4xf32>
    %wide_lengths = ftof %lengths : tile<4xf32> -> tile<4xf64>
    %wide_reward = ftof %reward : !band -> !wide
    %total = reduce %wide_reward dim=1 identities=[0.0 : f64] : !wide -> tile<4xf64>
      (%p: tile<f64>, %q: tile<f64>) {
        %r = addf %p, %q : tile<f64>
        yield %r : tile<f64>
      }
    %mean = divf %total, %wide_lengths : tile<4xf64>
    %mean1 = reshape %mean : tile<4xf64> -> tile<4x1xf64>
    %means = broadcast %mean1 : tile<4x1xf64> -> !wide

    // A lane past the end would add the square of the mean.
    %lane = iota : tile<16xi32>
    %lane1 = reshape %lane : tile<16xi32> -> tile<1x16xi32>
    %lanes = broadcast %lane1 : tile<1x16xi32> -> tile<4x16xi32>
    %g1 = reshape %g : tile<i32> -> tile<1x1xi32>
    %ends = broadcast %g1 : tile<1x1xi32> -> tile<4x16xi32>
    %inside = cmpi less_than %lanes, %ends, signed : tile<4x16xi32> -> tile<4x16xi1>
    %zeros = constant <f32: 0.0> : !band
    %wide_shifted = subf %wide_reward, %means : !wide
    %shifted = ftof %wide_shifted : !wide -> !band
    %centred = select %inside, %shifted, %zeros : tile<4x16xi1>, !band
    %square = mulf %centred, %centred : !band
    %energy = reduce %square dim=1 identities=[0.0 : f32] : !band -> tile<4xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %variance = divf %energy, %lengths : tile<4xf32>
    %deviation = sqrt %variance : tile<4xf32>
    %eps1 = reshape %eps : tile<f32> -> tile<1xf32>
    %floors = broadcast %eps1 : tile<1xf32> -> tile<4xf32>
    %divisor = addf %deviation, %floors : tile<4xf32>
    %divisor1 = reshape %divisor : tile<4xf32> -> tile<4x1xf32>
    %divisors = broadcast %divisor1 : tile<4x1xf32> -> !band
    %advantage = divf %centred, %divisors : !band

    %adv_matrix = make_tensor_view %adv, shape = [%b, %g], strides = [%g, 1] : tile<i32> -> !matrix
    %adv_tiles = make_partition_view %adv_matrix : !tiles
    %t1 = store_view_tko weak %advantage, %adv_tiles[%band, %c0] : !band, !tiles, tile<i32> -> token
    return
  }
}
