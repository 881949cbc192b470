// Adds x to three segments of out, by atomics of three orderings and scopes. No two lanes name one
// slot.
!matrix = tensor_view<?x128xi32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!words = tile<128xi32>
!pointers = tile<128xptr<i32>>

cuda_tile.module @attribute {
  entry @attr_memsem(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %row, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> tile<1x128xi32>, token
    %value = reshape %row : tile<1x128xi32> -> !words
    %pitch = constant <i32: 384> : tile<i32>
    %first = muli %block, %pitch : tile<i32>
    %own = offset %out, %first : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %lane = iota : !words
    %own1 = reshape %own : tile<ptr<i32>> -> tile<1xptr<i32>>
    %own_base = broadcast %own1 : tile<1xptr<i32>> -> !pointers
    %own_at = offset %own_base, %lane : !pointers, !words -> !pointers
    %segment = constant <i32: 128> : !words
    %second_at = offset %own_at, %segment : !pointers, !words -> !pointers
    %third_at = offset %second_at, %segment : !pointers, !words -> !pointers

    %old0, %t1 = atomic_rmw_tko acquire tl_blk %own_at, add, %value : !pointers, !words -> !words, token
    %old1, %t2 = atomic_rmw_tko release device %second_at, add, %value : !pointers, !words -> !words, token
    %old2, %t3 = atomic_rmw_tko acq_rel sys %third_at, add, %value : !pointers, !words -> !words, token
    return
  }
}
