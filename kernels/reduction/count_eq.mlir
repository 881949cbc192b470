// out[0] += how many of n integers equal the target. Any padding could equal it too, so the mask
// goes into the count. out must start at 0.
!words = tile<128xi32>
!flags = tile<128xi1>
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>

cuda_tile.module @reduction {
  entry @count_eq(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %target: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !words, token
    %width = constant <i32: 128> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %ns, signed : !words -> !flags

    %target1 = reshape %target : tile<i32> -> tile<1xi32>
    %targets = broadcast %target1 : tile<1xi32> -> !words
    %is_equal = cmpi equal %value, %targets, signed : !words -> !flags
    %is_hit = andi %live, %is_equal : !flags
    %hits = exti %is_hit unsigned : !flags -> !words
    %count = reduce %hits dim=0 identities=[0 : i32] : !words -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }
    %old, %t1 = atomic_rmw_tko relaxed device %out, add, %count
        : tile<ptr<i32>>, tile<i32> -> tile<i32>, token
    return
  }
}
