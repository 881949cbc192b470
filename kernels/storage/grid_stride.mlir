// out = 2 x over rows of 128 lanes, by a grid that may be smaller than the work: each block steps
// through the rows by the size of the grid.
!matrix = tensor_view<?x128xf16, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf16>

cuda_tile.module @storage {
  entry @grid_stride(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %tiles: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %blocks, %ny, %nz = get_num_tile_blocks : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%tiles, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %out_matrix = make_tensor_view %out, shape = [%tiles, 128], strides = [128, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    for %row in (%block to %tiles, step %blocks) : tile<i32> {
      %value, %t0 = load_view_tko weak %x_tiles[%row, %c0] : !rows, tile<i32> -> !run, token
      %doubled = addf %value, %value : !run
      %t1 = store_view_tko weak %doubled, %out_tiles[%row, %c0] : !run, !rows, tile<i32> -> token
    }
    return
  }
}
