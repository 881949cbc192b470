// Sorts by rank: each block counts the values that go before each of its 32, and scatters them
// there. Equal values keep their order, so no two share a rank.
!vector = tensor_view<?xf32, strides=[1]>
!own_tiles = partition_view<tile=(32), !vector>
!other_tiles = partition_view<tile=(16), padding_value = pos_inf, !vector>
!down = tile<32xi32>
!across = tile<16xi32>
!words = tile<32x16xi32>
!flags = tile<32x16xi1>
!pairs = tile<32x16xf32>
!pointers = tile<32xptr<f32>>
!run = tile<32xf32>

cuda_tile.module @gather {
  entry @sort(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %own_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %own_tiles = make_partition_view %own_vector : !own_tiles
    %other_tiles = make_partition_view %own_vector : !other_tiles
    %count = get_index_space_shape %other_tiles : !other_tiles -> tile<i32>
    %value, %t0 = load_view_tko weak %own_tiles[%block] : !own_tiles, tile<i32> -> !run, token
    %value_column = reshape %value : !run -> tile<32x1xf32>
    %values = broadcast %value_column : tile<32x1xf32> -> !pairs
    %width = constant <i32: 32> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !down
    %lane = iota : !down
    %index = addi %firsts, %lane : !down
    %index_column = reshape %index : !down -> tile<32x1xi32>
    %indices = broadcast %index_column : tile<32x1xi32> -> !words

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <i32: 0> : !words
    %tallies = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%tally = %zeros) -> (!words) {
      %other, %t1 = load_view_tko weak %other_tiles[%i]
          : !other_tiles, tile<i32> -> tile<16xf32>, token
      %other_row = reshape %other : tile<16xf32> -> tile<1x16xf32>
      %others = broadcast %other_row : tile<1x16xf32> -> !pairs
      %other_width = constant <i32: 16> : tile<i32>
      %other_first = muli %i, %other_width : tile<i32>
      %other_first1 = reshape %other_first : tile<i32> -> tile<1xi32>
      %other_firsts = broadcast %other_first1 : tile<1xi32> -> !across
      %other_lane = iota : !across
      %other_index = addi %other_firsts, %other_lane : !across
      %other_index_row = reshape %other_index : !across -> tile<1x16xi32>
      %other_indices = broadcast %other_index_row : tile<1x16xi32> -> !words
      %is_smaller = cmpf less_than ordered %others, %values : !pairs -> !flags
      %is_equal = cmpf equal ordered %others, %values : !pairs -> !flags
      %is_earlier = cmpi less_than %other_indices, %indices, signed : !words -> !flags
      %wins_tie = andi %is_equal, %is_earlier : !flags
      %goes_before = ori %is_smaller, %wins_tie : !flags
      %ahead = exti %goes_before unsigned : !flags -> !words
      %next = addi %tally, %ahead : !words
      continue %next : !words
    }
    %rank = reduce %tallies dim=1 identities=[0 : i32] : !words -> !down
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }

    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !down
    %live = cmpi less_than %index, %ns, signed : !down -> tile<32xi1>
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %rank : !pointers, !down -> !pointers
    %t2 = store_ptr_tko weak %out_at, %value, %live : !pointers, !run, tile<32xi1> -> token
    return
  }
}
