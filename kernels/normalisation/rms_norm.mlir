// out = x / sqrt(mean(x^2) + eps). One block walks the vector twice: to measure it, then to scale.
!vector = tensor_view<?xf32, strides=[1]>
!padded = partition_view<tile=(64), padding_value = zero, !vector>
!tiles = partition_view<tile=(64), !vector>
!run = tile<64xf32>

cuda_tile.module @normalisation {
  entry @rms_norm(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %eps: tile<f32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %count = get_index_space_shape %x_tiles : !padded -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %squares = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!run) {
      %value, %t0 = load_view_tko weak %x_tiles[%i] : !padded, tile<i32> -> !run, token
      %next = fma %value, %value, %partial : !run
      continue %next : !run
    }
    %energy = reduce %squares dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %n signed : tile<i32> -> tile<f32>
    %mean = divf %energy, %length : tile<f32>
    %floored = addf %mean, %eps : tile<f32>
    %rms = sqrt %floored : tile<f32>
    %rms1 = reshape %rms : tile<f32> -> tile<1xf32>
    %divisor = broadcast %rms1 : tile<1xf32> -> !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    for %i in (%c0 to %count, step %c1) : tile<i32> {
      %value, %t1 = load_view_tko weak %x_tiles[%i] : !padded, tile<i32> -> !run, token
      %scaled = divf %value, %divisor : !run
      %t2 = store_view_tko weak %scaled, %out_tiles[%i] : !run, !tiles, tile<i32> -> token
    }
    return
  }
}
