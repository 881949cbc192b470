// Two independent chains write the halves of a row of scratch: 2 x in the low one and 3 x in the
// high one. A load of the whole row waits on the join of their tokens.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!halves = partition_view<tile=(1x64), !matrix>
!half = tile<1x64xf32>

cuda_tile.module @storage {
  entry @token_join(%x: tile<ptr<f32>>, %scratch: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                    %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !halves
    %scratch_matrix = make_tensor_view %scratch, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !matrix
    %scratch_tiles = make_partition_view %scratch_matrix : !halves

    %c0 = constant <i32: 0> : tile<i32>
    %low, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !halves, tile<i32> -> !half, token
    %twos = constant <f32: 2.0> : !half
    %doubled = mulf %low, %twos : !half
    %low_written = store_view_tko weak %doubled, %scratch_tiles[%block, %c0]
        : !half, !halves, tile<i32> -> token

    %c1 = constant <i32: 1> : tile<i32>
    %high, %t1 = load_view_tko weak %x_tiles[%block, %c1] : !halves, tile<i32> -> !half, token
    %threes = constant <f32: 3.0> : !half
    %tripled = mulf %high, %threes : !half
    %high_written = store_view_tko weak %tripled, %scratch_tiles[%block, %c1]
        : !half, !halves, tile<i32> -> token

    %written = join_tokens %low_written, %high_written : token
    %scratch_rows = make_partition_view %scratch_matrix : !rows
    %row, %read = load_view_tko weak %scratch_rows[%block, %c0] token = %written
        : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    %t2 = store_view_tko weak %row, %out_tiles[%block, %c0] : !run, !rows, tile<i32> -> token
    return
  }
}
