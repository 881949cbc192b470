// out[0] = the largest wrapping sum of w neighbours. The window that ends at i is the prefix sum of
// x[i] - x[i - w]. Past the end both terms are 0, so those lanes repeat the last window.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(64), padding_value = zero, !vector>
!words = tile<64xi32>
!flags = tile<64xi1>
!pointers = tile<64xptr<i32>>

cuda_tile.module @reduction {
  entry @max_subarray(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %w: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c63 = constant <i32: 63> : tile<i32>
    %zeros = constant <i32: 0> : !words
    %minus_ones = constant <i32: -1> : !words
    %lowest = constant <i32: -2147483648> : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !words
    %w1 = reshape %w : tile<i32> -> tile<1xi32>
    %ws = broadcast %w1 : tile<1xi32> -> !words
    %x1 = reshape %x : tile<ptr<i32>> -> tile<1xptr<i32>>
    %x_base = broadcast %x1 : tile<1xptr<i32>> -> !pointers

    %lanes, %last_window = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%best = %lowest, %carry = %zeros) -> (!words, !words) {
      %entering, %t0 = load_view_tko weak %x_tiles[%i] : !tiles, tile<i32> -> !words, token
      %width = constant <i32: 64> : tile<i32>
      %first = muli %i, %width : tile<i32>
      %first1 = reshape %first : tile<i32> -> tile<1xi32>
      %firsts = broadcast %first1 : tile<1xi32> -> !words
      %lane = iota : !words
      %index = addi %firsts, %lane : !words
      %live = cmpi less_than %index, %ns, signed : !words -> !flags
      %behind = subi %index, %ws : !words
      %has_begun = cmpi greater_than_or_equal %behind, %zeros, signed : !words -> !flags
      %leaves = andi %live, %has_begun : !flags
      %leaving_at = offset %x_base, %behind : !pointers, !words -> !pointers
      %leaving, %t1 = load_ptr_tko weak %leaving_at, %leaves, %zeros
          : !pointers, !flags, !words -> !words, token

      %change = subi %entering, %leaving : !words
      %changes = scan %change dim=0 reverse=false identities=[0 : i32] : !words -> !words
        (%p: tile<i32>, %q: tile<i32>) {
          %r = addi %p, %q : tile<i32>
          yield %r : tile<i32>
        }
      %window = addi %carry, %changes : !words
      %is_whole = cmpi greater_than_or_equal %behind, %minus_ones, signed : !words -> !flags
      %larger = maxi %best, %window signed : !words
      %next_best = select %is_whole, %larger, %best : !flags, !words
      %last = extract %window[%c63] : !words -> tile<1xi32>
      %next_carry = broadcast %last : tile<1xi32> -> !words
      continue %next_best, %next_carry : !words, !words
    }
    %largest = reduce %lanes dim=0 identities=[-2147483648 : i32] : !words -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = maxi %p, %q signed : tile<i32>
        yield %r : tile<i32>
      }
    %t2 = store_ptr_tko weak %out, %largest : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
