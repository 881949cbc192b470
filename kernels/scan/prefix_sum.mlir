// The inclusive prefix sum of n values. One block scans a tile at a time, and carries its last lane
// into the next. No padding is needed: a lane past the end reaches only those after it.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(64), !vector>
!run = tile<64xf32>

cuda_tile.module @scan {
  entry @prefix_sum(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c63 = constant <i32: 63> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %total = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%carry = %zeros) -> (!run) {
      %value, %t0 = load_view_tko weak %x_tiles[%i] : !tiles, tile<i32> -> !run, token
      %within = scan %value dim=0 reverse=false identities=[0.0 : f32] : !run -> !run
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %prefix = addf %carry, %within : !run
      %t1 = store_view_tko weak %prefix, %out_tiles[%i] : !run, !tiles, tile<i32> -> token
      %last = extract %prefix[%c63] : !run -> tile<1xf32>
      %next = broadcast %last : tile<1xf32> -> !run
      continue %next : !run
    }
    return
  }
}
