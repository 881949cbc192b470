// Every block adds its row of x to the same 128 slots, by a float atomic.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<128xf32>
!words = tile<128xi32>
!pointers = tile<128xptr<f32>>

cuda_tile.module @attribute {
  entry @attr_addf(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %row, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> tile<1x128xf32>, token
    %value = reshape %row : tile<1x128xf32> -> !run
    %lane = iota : !words
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %lane : !pointers, !words -> !pointers
    %old, %t1 = atomic_rmw_tko relaxed device %out_at, addf, %value : !pointers, !run -> !run, token
    return
  }
}
