// y = x s, where x is in e4m3 and one f32 of s scales a ts by ts square of it. ts need not match
// the tile, so each lane gathers its own scale.
!weights = tensor_view<?x?xf8E4M3FN, strides=[?,1]>
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!x_tiles = partition_view<tile=(16x32), !weights>
!y_tiles = partition_view<tile=(16x32), !matrix>
!down = tile<16xi32>
!across = tile<32xi32>
!words = tile<16x32xi32>
!flags = tile<16x32xi1>
!pointers = tile<16x32xptr<f32>>
!patch = tile<16x32xf32>

cuda_tile.module @elementwise {
  entry @dequant(%x: tile<ptr<f8E4M3FN>>, %s: tile<ptr<f32>>, %y: tile<ptr<f32>>, %m: tile<i32>,
                 %n: tile<i32>, %ts: tile<i32>) {
    %band, %strip, %bz = get_tile_block_id : tile<i32>
    %row_width = constant <i32: 16> : tile<i32>
    %row_first = muli %band, %row_width : tile<i32>
    %row_first1 = reshape %row_first : tile<i32> -> tile<1xi32>
    %row_firsts = broadcast %row_first1 : tile<1xi32> -> !down
    %row_lane = iota : !down
    %row = addi %row_firsts, %row_lane : !down
    %column_width = constant <i32: 32> : tile<i32>
    %column_first = muli %strip, %column_width : tile<i32>
    %column_first1 = reshape %column_first : tile<i32> -> tile<1xi32>
    %column_firsts = broadcast %column_first1 : tile<1xi32> -> !across
    %column_lane = iota : !across
    %column = addi %column_firsts, %column_lane : !across
    %row_column = reshape %row : !down -> tile<16x1xi32>
    %rows = broadcast %row_column : tile<16x1xi32> -> !words
    %column_row = reshape %column : !across -> tile<1x32xi32>
    %columns = broadcast %column_row : tile<1x32xi32> -> !words
    %m1 = reshape %m : tile<i32> -> tile<1x1xi32>
    %ms = broadcast %m1 : tile<1x1xi32> -> !words
    %n1 = reshape %n : tile<i32> -> tile<1x1xi32>
    %ns = broadcast %n1 : tile<1x1xi32> -> !words
    %row_live = cmpi less_than %rows, %ms, signed : !words -> !flags
    %column_live = cmpi less_than %columns, %ns, signed : !words -> !flags
    %live = andi %row_live, %column_live : !flags

    %ts1 = reshape %ts : tile<i32> -> tile<1x1xi32>
    %side = broadcast %ts1 : tile<1x1xi32> -> !words
    %pitch = divi %n, %ts signed rounding<positive_inf> : tile<i32>
    %pitch1 = reshape %pitch : tile<i32> -> tile<1x1xi32>
    %pitches = broadcast %pitch1 : tile<1x1xi32> -> !words
    %s_row = divi %rows, %side signed : !words
    %s_column = divi %columns, %side signed : !words
    %s_start = muli %s_row, %pitches : !words
    %s_index = addi %s_start, %s_column : !words
    %s1 = reshape %s : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %s_base = broadcast %s1 : tile<1x1xptr<f32>> -> !pointers
    %s_at = offset %s_base, %s_index : !pointers, !words -> !pointers
    %scale, %t0 = load_ptr_tko weak %s_at, %live : !pointers, !flags -> !patch, token

    %x_weights = make_tensor_view %x, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !weights
    %x_tiles = make_partition_view %x_weights : !x_tiles
    %narrow, %t1 = load_view_tko weak %x_tiles[%band, %strip]
        : !x_tiles, tile<i32> -> tile<16x32xf8E4M3FN>, token
    %value = ftof %narrow : tile<16x32xf8E4M3FN> -> !patch
    %result = mulf %value, %scale : !patch
    %y_matrix = make_tensor_view %y, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %y_tiles = make_partition_view %y_matrix : !y_tiles
    %t2 = store_view_tko weak %result, %y_tiles[%band, %strip]
        : !patch, !y_tiles, tile<i32> -> token
    return
  }
}
