// out[0] += scale times the sum of n samples. Each block folds one tile and adds it atomically, so
// out must start at 0.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!run = tile<128xf32>

cuda_tile.module @reduction {
  entry @monte_carlo(%y: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %scale: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %samples, %t0 = load_view_tko weak %y_tiles[%block] : !tiles, tile<i32> -> !run, token
    %sum = reduce %samples dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %share = mulf %sum, %scale : tile<f32>
    %old, %t1 = atomic_rmw_tko relaxed device %out, addf, %share
        : tile<ptr<f32>>, tile<f32> -> tile<f32>, token
    return
  }
}
