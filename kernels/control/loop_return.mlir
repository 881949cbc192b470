// A return from inside a loop. In each round a block stores the round's number in its first
// segment, returns if a lane has reached `at`, breaks if the number has reached `limit`, and adds 1
// to its lanes. Only a block that breaks stores its lanes in the second segment.
!matrix = tensor_view<?x128xi16, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xi16>
!lanes = tile<128xi16>
!results = tensor_view<?x256xi16, strides=[256,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @control {
  entry @loop_return(%x: tile<ptr<i16>>, %out: tile<ptr<i16>>, %blocks: tile<i32>, %at: tile<i16>,
                     %limit: tile<i16>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %one = constant <i16: 1> : tile<i16>
    %ones = constant <i16: 1> : !lanes
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %row, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %start = reshape %row : !run -> !lanes
    %out_matrix = make_tensor_view %out, shape = [%blocks, 256], strides = [256, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %begun = make_token : token
    %result = loop iter_values(%value = %start, %round = %one, %earlier = %begun)
        : !lanes, tile<i16>, token -> !lanes {
      %round1 = reshape %round : tile<i16> -> tile<1x1xi16>
      %rounds = broadcast %round1 : tile<1x1xi16> -> !run
      %stored = store_view_tko weak %rounds, %out_tiles[%block, %c0] token = %earlier
          : !run, !segments, tile<i32> -> token
      %largest = reduce %value dim=0 identities=[-32768 : i16] : !lanes -> tile<i16>
        (%p: tile<i16>, %q: tile<i16>) {
          %r = maxi %p, %q signed : tile<i16>
          yield %r : tile<i16>
        }
      %reached = cmpi greater_than_or_equal %largest, %at, signed : tile<i16> -> tile<i1>
      if %reached {
        return
      }
      %spent = cmpi greater_than_or_equal %round, %limit, signed : tile<i16> -> tile<i1>
      if %spent {
        break %value : !lanes
      }
      %next_value = addi %value, %ones : !lanes
      %next_round = addi %round, %one : tile<i16>
      continue %next_value, %next_round, %stored : !lanes, tile<i16>, token
    }
    %c1 = constant <i32: 1> : tile<i32>
    %result_row = reshape %result : !lanes -> !run
    %t1 = store_view_tko weak %result_row, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token
    return
  }
}
