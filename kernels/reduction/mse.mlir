// out[0] = the mean of (p - t)^2. Both inputs are padded with zeros, whose difference adds nothing.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!run = tile<128xf32>

cuda_tile.module @reduction {
  entry @mse(%p: tile<ptr<f32>>, %t: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %p_vector = make_tensor_view %p, shape = [%n], strides = [1] : tile<i32> -> !vector
    %p_tiles = make_partition_view %p_vector : !tiles
    %t_vector = make_tensor_view %t, shape = [%n], strides = [1] : tile<i32> -> !vector
    %t_tiles = make_partition_view %t_vector : !tiles
    %count = get_index_space_shape %p_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %lanes = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!run) {
      %prediction, %t0 = load_view_tko weak %p_tiles[%i] : !tiles, tile<i32> -> !run, token
      %target, %t1 = load_view_tko weak %t_tiles[%i] : !tiles, tile<i32> -> !run, token
      %error = subf %prediction, %target : !run
      %next = fma %error, %error, %partial : !run
      continue %next : !run
    }
    %sum = reduce %lanes dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%left: tile<f32>, %right: tile<f32>) {
        %both = addf %left, %right : tile<f32>
        yield %both : tile<f32>
      }
    %length = itof %n signed : tile<i32> -> tile<f32>
    %mean = divf %sum, %length : tile<f32>
    %t2 = store_ptr_tko weak %out, %mean : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
