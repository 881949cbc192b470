// The f32 square root twice: correctly rounded, then by the approximate instruction.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!results = tensor_view<?x256xf32, strides=[256,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_approx(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 256], strides = [256, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %root = sqrt %value : !run
    %t1 = store_view_tko weak %root, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %rough_root = sqrt %value rounding<approx> : !run
    %c1 = constant <i32: 1> : tile<i32>
    %t2 = store_view_tko weak %rough_root, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token
    return
  }
}
