// Adds at most 32 values to each of two tables that the module holds: line[i] = 0.5 i + 1 and
// parabola[i] = -i^2 - 0.25.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(32), !vector>
!run = tile<32xf32>
!words = tile<32xi32>
!pointers = tile<32xptr<f32>>
!results = tensor_view<2x?xf32, strides=[?,1]>
!segments = partition_view<tile=(1x32), !results>

cuda_tile.module @storage {
  global @line <f32: [
    1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 6.5, 7.0, 7.5, 8.0, 8.5, 9.0, 9.5, 10.0,
    10.5, 11.0, 11.5, 12.0, 12.5, 13.0, 13.5, 14.0, 14.5, 15.0, 15.5, 16.0, 16.5]> : tile<32xf32>
  global @parabola <f32: [
    -0.25, -1.25, -4.25, -9.25, -16.25, -25.25, -36.25, -49.25, -64.25, -81.25, -100.25, -121.25,
    -144.25, -169.25, -196.25, -225.25, -256.25, -289.25, -324.25, -361.25, -400.25, -441.25,
    -484.25, -529.25, -576.25, -625.25, -676.25, -729.25, -784.25, -841.25, -900.25, -961.25]> : tile<32xf32>

  entry @global_table(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %lane = iota : !words
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %x_tiles[%c0] : !tiles, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [2, %n], strides = [%n, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %line = get_global @line : tile<ptr<f32>>
    %line1 = reshape %line : tile<ptr<f32>> -> tile<1xptr<f32>>
    %line_base = broadcast %line1 : tile<1xptr<f32>> -> !pointers
    %line_at = offset %line_base, %lane : !pointers, !words -> !pointers
    %line_entry, %line_read = load_ptr_tko weak %line_at : !pointers -> !run, token
    %line_sum = addf %line_entry, %value : !run
    %line_sum_row = reshape %line_sum : !run -> tile<1x32xf32>
    %t1 = store_view_tko weak %line_sum_row, %out_tiles[%c0, %c0]
        : tile<1x32xf32>, !segments, tile<i32> -> token

    %parabola = get_global @parabola : tile<ptr<f32>>
    %parabola1 = reshape %parabola : tile<ptr<f32>> -> tile<1xptr<f32>>
    %parabola_base = broadcast %parabola1 : tile<1xptr<f32>> -> !pointers
    %parabola_at = offset %parabola_base, %lane : !pointers, !words -> !pointers
    %parabola_entry, %parabola_read = load_ptr_tko weak %parabola_at : !pointers -> !run, token
    %parabola_sum = addf %parabola_entry, %value : !run
    %c1 = constant <i32: 1> : tile<i32>
    %parabola_sum_row = reshape %parabola_sum : !run -> tile<1x32xf32>
    %t2 = store_view_tko weak %parabola_sum_row, %out_tiles[%c1, %c0]
        : tile<1x32xf32>, !segments, tile<i32> -> token
    return
  }
}
