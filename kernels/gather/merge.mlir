// Merges two ascending runs by rank: a value's place is its index, plus the values of the other run
// that go before it. On a tie a goes first. Each block places 32 values of each run.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(16), padding_value = pos_inf, !vector>
!down = tile<32xi32>
!mask = tile<32xi1>
!words = tile<32x16xi32>
!flags = tile<32x16xi1>
!pairs = tile<32x16xf32>
!pointers = tile<32xptr<f32>>
!run = tile<32xf32>

cuda_tile.module @gather {
  entry @merge(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>, %m: tile<i32>,
               %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 32> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !down
    %lane = iota : !down
    %index = addi %firsts, %lane : !down
    %a_vector = make_tensor_view %a, shape = [%m], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %a_count = get_index_space_shape %a_tiles : !tiles -> tile<i32>
    %b_count = get_index_space_shape %b_tiles : !tiles -> tile<i32>
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <i32: 0> : !words

    %m1 = reshape %m : tile<i32> -> tile<1xi32>
    %ms = broadcast %m1 : tile<1xi32> -> !down
    %a_live = cmpi less_than %index, %ms, signed : !down -> !mask
    %a1 = reshape %a : tile<ptr<f32>> -> tile<1xptr<f32>>
    %a_base = broadcast %a1 : tile<1xptr<f32>> -> !pointers
    %a_at = offset %a_base, %index : !pointers, !down -> !pointers
    %a_value, %t0 = load_ptr_tko weak %a_at, %a_live : !pointers, !mask -> !run, token
    %a_value_column = reshape %a_value : !run -> tile<32x1xf32>
    %a_values = broadcast %a_value_column : tile<32x1xf32> -> !pairs
    %a_tallies = for %i in (%c0 to %b_count, step %c1) : tile<i32>
        iter_values(%tally = %zeros) -> (!words) {
      %other, %t1 = load_view_tko weak %b_tiles[%i] : !tiles, tile<i32> -> tile<16xf32>, token
      %other_row = reshape %other : tile<16xf32> -> tile<1x16xf32>
      %others = broadcast %other_row : tile<1x16xf32> -> !pairs
      %goes_before = cmpf less_than ordered %others, %a_values : !pairs -> !flags
      %ahead = exti %goes_before unsigned : !flags -> !words
      %next = addi %tally, %ahead : !words
      continue %next : !words
    }
    %a_rank = reduce %a_tallies dim=1 identities=[0 : i32] : !words -> !down
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }
    %a_place = addi %index, %a_rank : !down
    %a_to = offset %out_base, %a_place : !pointers, !down -> !pointers
    %t2 = store_ptr_tko weak %a_to, %a_value, %a_live : !pointers, !run, !mask -> token

    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !down
    %b_live = cmpi less_than %index, %ns, signed : !down -> !mask
    %b1 = reshape %b : tile<ptr<f32>> -> tile<1xptr<f32>>
    %b_base = broadcast %b1 : tile<1xptr<f32>> -> !pointers
    %b_at = offset %b_base, %index : !pointers, !down -> !pointers
    %b_value, %t3 = load_ptr_tko weak %b_at, %b_live : !pointers, !mask -> !run, token
    %b_value_column = reshape %b_value : !run -> tile<32x1xf32>
    %b_values = broadcast %b_value_column : tile<32x1xf32> -> !pairs
    %b_tallies = for %i in (%c0 to %a_count, step %c1) : tile<i32>
        iter_values(%tally = %zeros) -> (!words) {
      %other, %t4 = load_view_tko weak %a_tiles[%i] : !tiles, tile<i32> -> tile<16xf32>, token
      %other_row = reshape %other : tile<16xf32> -> tile<1x16xf32>
      %others = broadcast %other_row : tile<1x16xf32> -> !pairs
      %goes_before = cmpf less_than_or_equal ordered %others, %b_values : !pairs -> !flags
      %ahead = exti %goes_before unsigned : !flags -> !words
      %next = addi %tally, %ahead : !words
      continue %next : !words
    }
    %b_rank = reduce %b_tallies dim=1 identities=[0 : i32] : !words -> !down
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }
    %b_place = addi %index, %b_rank : !down
    %b_to = offset %out_base, %b_place : !pointers, !down -> !pointers
    %t5 = store_ptr_tko weak %b_to, %b_value, %b_live : !pointers, !run, !mask -> token
    return
  }
}
