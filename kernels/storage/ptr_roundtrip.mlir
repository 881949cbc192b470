// out[i] = x[i + delta], where delta is added to the address as an integer.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>

cuda_tile.module @storage {
  entry @ptr_roundtrip(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>,
                       %delta: tile<i64>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %address = ptr_to_int %x : tile<ptr<f32>> -> tile<i64>
    %element_bytes = constant <i64: 4> : tile<i64>
    %skipped = muli %delta, %element_bytes : tile<i64>
    %moved = addi %address, %skipped : tile<i64>
    %source = int_to_ptr %moved : tile<i64> -> tile<ptr<f32>>

    %source_matrix = make_tensor_view %source, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !matrix
    %source_tiles = make_partition_view %source_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %source_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    %t1 = store_view_tko weak %value, %out_tiles[%block, %c0] : !run, !rows, tile<i32> -> token
    return
  }
}
