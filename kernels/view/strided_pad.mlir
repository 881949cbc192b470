// Lays out the windows of 32 lanes that start every 24 lanes of x. They overlap, and past the end
// of x they read minus infinity.
!vector = tensor_view<?xf32, strides=[1]>
!windows = strided_view<tile=(32), traversal_strides=[24], padding_value = neg_inf, !vector>
!run = tile<32xf32>
!matrix = tensor_view<?x32xf32, strides=[32,1]>
!rows = partition_view<tile=(1x32), !matrix>

cuda_tile.module @view {
  entry @strided_pad(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_strided_view %x_vector : !windows
    %window, %t0 = load_view_tko weak %x_tiles[%block] : !windows, tile<i32> -> !run, token

    %count = get_index_space_shape %x_tiles : !windows -> tile<i32>
    %out_matrix = make_tensor_view %out, shape = [%count, 32], strides = [32, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %window_row = reshape %window : !run -> tile<1x32xf32>
    %t1 = store_view_tko weak %window_row, %out_tiles[%block, %c0] : tile<1x32xf32>, !rows, tile<i32> -> token
    return
  }
}
