// out = exp(x - max x) / sum(exp(x - max x)) over at most 128 values. Lanes past the end read as
// minus infinity, so they add nothing to the sum.
!vector = !cuda_tile.tensor_view<?xf32, strides=[1]>
!padded = !cuda_tile.partition_view<tile=(128), padding_value = neg_inf, !vector>
!tiles = !cuda_tile.partition_view<tile=(128), !vector>

cuda_tile.module @normalisation {
  entry @softmax(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %value, %t0 = load_view_tko weak %x_tiles[%c0] : !padded, tile<i32> -> tile<128xf32>, token

    %peak = reduce %value dim=0 identities=[0xFF800000 : f32] : tile<128xf32> -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = maxf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %peak1 = reshape %peak : tile<f32> -> tile<1xf32>
    %peaks = broadcast %peak1 : tile<1xf32> -> tile<128xf32>
    %shifted = subf %value, %peaks : tile<128xf32>
    %weight = exp %shifted : tile<128xf32>

    %sum = reduce %weight dim=0 identities=[0.0 : f32] : tile<128xf32> -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %sum1 = reshape %sum : tile<f32> -> tile<1xf32>
    %sums = broadcast %sum1 : tile<1xf32> -> tile<128xf32>
    %share = divf %weight, %sums : tile<128xf32>

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %share, %out_tiles[%c0] : tile<128xf32>, !tiles, tile<i32> -> token
    return
  }
}
