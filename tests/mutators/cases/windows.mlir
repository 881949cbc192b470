// Adds overlapping windows of x, 4 long and 2 apart, to out, in a loop that strides over the grid.
!vector = tensor_view<?xi32, strides=[1]>
!windows = strided_view<tile=(4), traversal_strides=[2], padding_value = zero, !vector>
!out_tiles = partition_view<tile=(4), !vector>

cuda_tile.module @m {
  entry @windows(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %size: tile<i32>) {
    %block, %y, %z = get_tile_block_id : tile<i32>
    // fires: grid-size-one
    %blocks:3 = get_num_tile_blocks : tile<i32>
    %x_view = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_view = make_tensor_view %out, shape = [%size], strides = [1] : tile<i32> -> !vector
    // fires: traversal-as-tile
    %windows = make_strided_view %x_view : !windows
    %out_tiles = make_partition_view %out_view : !out_tiles
    %count = get_index_space_shape %out_tiles : !out_tiles -> tile<i32>
    for %i in (%block to %count, step %blocks#0) : tile<i32> {
      %v, %read = load_view_tko weak %windows[%i] : !windows, tile<i32> -> tile<4xi32>, token
      %added = atomic_red_view_tko relaxed device %out_tiles[%i], add, %v : tile<4xi32>, !out_tiles, tile<i32> -> token
      continue
    }
    return
  }
}
