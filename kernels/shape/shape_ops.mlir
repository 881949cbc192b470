// Reads each row of 128 two ways. As 16 by 8: its first four columns, with the upper and lower
// halves exchanged. As 4 by 4 by 8: with the first two axes exchanged. Out come 64 and 128 lanes.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!heads = tensor_view<?x64xf32, strides=[192,1]>
!tails = tensor_view<?x128xf32, strides=[192,1]>
!x_tiles = partition_view<tile=(1x128), !matrix>
!head_tiles = partition_view<tile=(1x64), !heads>
!tail_tiles = partition_view<tile=(1x128), !tails>
!row = tile<1x128xf32>
!sheet = tile<16x8xf32>
!quarter = tile<8x4xf32>
!cube = tile<4x4x8xf32>

cuda_tile.module @shape {
  entry @shape_ops(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c64 = constant <i32: 64> : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !x_tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !x_tiles, tile<i32> -> !row, token

    %sheet = reshape %value : !row -> !sheet
    %upper = extract %sheet[%c0, %c0] : !sheet -> !quarter
    %lower = extract %sheet[%c1, %c0] : !sheet -> !quarter
    %exchanged = cat %lower, %upper dim = 0 : !quarter, !quarter -> tile<16x4xf32>
    %head = reshape %exchanged : tile<16x4xf32> -> tile<1x64xf32>
    %out_heads = make_tensor_view %out, shape = [%blocks, 64], strides = [192, 1]
        : tile<i32> -> !heads
    %out_tiles = make_partition_view %out_heads : !head_tiles
    %t1 = store_view_tko weak %head, %out_tiles[%block, %c0]
        : tile<1x64xf32>, !head_tiles, tile<i32> -> token

    %cube = reshape %value : !row -> !cube
    %turned = permute %cube [1, 0, 2] : !cube -> !cube
    %tail = reshape %turned : !cube -> !row
    %rest = offset %out, %c64 : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %rest_tails = make_tensor_view %rest, shape = [%blocks, 128], strides = [192, 1]
        : tile<i32> -> !tails
    %rest_tiles = make_partition_view %rest_tails : !tail_tiles
    %t2 = store_view_tko weak %tail, %rest_tiles[%block, %c0]
        : !row, !tail_tiles, tile<i32> -> token
    return
  }
}
