// out = min(max(x, lo), hi) over n lanes of f16.
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf16>

cuda_tile.module @elementwise {
  entry @clip(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %n: tile<i32>, %lo: tile<f16>,
              %hi: tile<f16>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %lo1 = reshape %lo : tile<f16> -> tile<1xf16>
    %floor = broadcast %lo1 : tile<1xf16> -> !run
    %hi1 = reshape %hi : tile<f16> -> tile<1xf16>
    %ceiling = broadcast %hi1 : tile<1xf16> -> !run
    %raised = maxf %value, %floor : !run
    %clipped = minf %raised, %ceiling : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %clipped, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
