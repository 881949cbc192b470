// Reads a buffer of i32 through a pointer to f32, so each lane is the float with those bits.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>

cuda_tile.module @storage {
  entry @ptr_recast(%patterns: tile<ptr<i32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %floats = ptr_to_ptr %patterns : tile<ptr<i32>> -> tile<ptr<f32>>
    %floats_matrix = make_tensor_view %floats, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !matrix
    %floats_tiles = make_partition_view %floats_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %floats_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    %t1 = store_view_tko weak %value, %out_tiles[%block, %c0] : !run, !rows, tile<i32> -> token
    return
  }
}
