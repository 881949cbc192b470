// Adds step to at most 128 values until all are below threshold, or for `fuel` rounds. The test
// comes first, so the loop may end before it has changed anything.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!padded = partition_view<tile=(128), padding_value = neg_inf, !vector>

cuda_tile.module @control {
  entry @loop_none(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %threshold: tile<f32>,
                   %step: tile<f32>, %fuel: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %start, %t0 = load_view_tko weak %x_tiles[%c0] : !padded, tile<i32> -> !run, token
    %step1 = reshape %step : tile<f32> -> tile<1xf32>
    %steps = broadcast %step1 : tile<1xf32> -> !run

    %result = loop iter_values(%value = %start, %round = %c0) : !run, tile<i32> -> !run {
      %largest = reduce %value dim=0 identities=[0xFF800000 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = maxf %p, %q propagate_nan : tile<f32>
          yield %r : tile<f32>
        }
      %below = cmpf less_than ordered %largest, %threshold : tile<f32> -> tile<i1>
      %spent = cmpi greater_than_or_equal %round, %fuel, signed : tile<i32> -> tile<i1>
      %done = ori %below, %spent : tile<i1>
      if %done {
        break %value : !run
      }
      %next_value = addf %value, %steps : !run
      %next_round = addi %round, %c1 : tile<i32>
      continue %next_value, %next_round : !run, tile<i32>
    }

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%c0] : !run, !tiles, tile<i32> -> token
    return
  }
}
