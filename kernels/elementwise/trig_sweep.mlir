// sin x, cos x, tan x, sinh x, cosh x, atan2(x, y) and the remainder of x by z, a row each, so that
// no error can hide behind another.
!vector = tensor_view<?xf64, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!matrix = tensor_view<7x?xf64, strides=[?,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<128xf64>
!row = tile<1x128xf64>

cuda_tile.module @elementwise {
  entry @trig_sweep(%x: tile<ptr<f64>>, %y: tile<ptr<f64>>, %z: tile<ptr<f64>>,
                    %out: tile<ptr<f64>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %z_vector = make_tensor_view %z, shape = [%n], strides = [1] : tile<i32> -> !vector
    %z_tiles = make_partition_view %z_vector : !tiles
    %x_run, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token
    %y_run, %t1 = load_view_tko weak %y_tiles[%block] : !tiles, tile<i32> -> !run, token
    %z_run, %t2 = load_view_tko weak %z_tiles[%block] : !tiles, tile<i32> -> !run, token
    %value = reshape %x_run : !run -> !row
    %adjacent = reshape %y_run : !run -> !row
    %divisor = reshape %z_run : !run -> !row

    %sine = sin %value : !row
    %cosine = cos %value : !row
    %tangent = tan %value : !row
    %odd_part = sinh %value : !row
    %even_part = cosh %value : !row
    %angle = atan2 %value, %adjacent : !row
    %remainder = remf %value, %divisor : !row

    %out_matrix = make_tensor_view %out, shape = [7, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %c3 = constant <i32: 3> : tile<i32>
    %c4 = constant <i32: 4> : tile<i32>
    %c5 = constant <i32: 5> : tile<i32>
    %c6 = constant <i32: 6> : tile<i32>
    %t3 = store_view_tko weak %sine, %out_tiles[%c0, %block] : !row, !rows, tile<i32> -> token
    %t4 = store_view_tko weak %cosine, %out_tiles[%c1, %block] : !row, !rows, tile<i32> -> token
    %t5 = store_view_tko weak %tangent, %out_tiles[%c2, %block] : !row, !rows, tile<i32> -> token
    %t6 = store_view_tko weak %odd_part, %out_tiles[%c3, %block] : !row, !rows, tile<i32> -> token
    %t7 = store_view_tko weak %even_part, %out_tiles[%c4, %block] : !row, !rows, tile<i32> -> token
    %t8 = store_view_tko weak %angle, %out_tiles[%c5, %block] : !row, !rows, tile<i32> -> token
    %t9 = store_view_tko weak %remainder, %out_tiles[%c6, %block] : !row, !rows, tile<i32> -> token
    return
  }
}
