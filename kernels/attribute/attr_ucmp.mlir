// Counts the trips of two loops from lo up to hi, one comparing as signed and one as unsigned. They
// differ where the range crosses 0 or 2^31. Each block fills a segment with each count.
!run = tile<1x128xi16>
!results = tensor_view<?x256xi16, strides=[256,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_ucmp(%out: tile<ptr<i16>>, %blocks: tile<i32>, %lo: tile<i32>, %hi: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %out_matrix = make_tensor_view %out, shape = [%blocks, 256], strides = [256, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %none = constant <i16: 0> : tile<i16>
    %one = constant <i16: 1> : tile<i16>

    %signed_trips = for %i in (%lo to %hi, step %c1) : tile<i32>
        iter_values(%trips = %none) -> (tile<i16>) {
      %next = addi %trips, %one : tile<i16>
      continue %next : tile<i16>
    }
    %signed_trips1 = reshape %signed_trips : tile<i16> -> tile<1x1xi16>
    %signed_row = broadcast %signed_trips1 : tile<1x1xi16> -> !run
    %t0 = store_view_tko weak %signed_row, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %unsigned_trips = for unsigned %i in (%lo to %hi, step %c1) : tile<i32>
        iter_values(%trips = %none) -> (tile<i16>) {
      %next = addi %trips, %one : tile<i16>
      continue %next : tile<i16>
    }
    %unsigned_trips1 = reshape %unsigned_trips : tile<i16> -> tile<1x1xi16>
    %unsigned_row = broadcast %unsigned_trips1 : tile<1x1xi16> -> !run
    %t1 = store_view_tko weak %unsigned_row, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token
    return
  }
}
