// The luminance of n interleaved pixels: (wr red + wg green) + wb blue. Each channel is a view with
// a stride of 3.
!channel = tensor_view<?xf32, strides=[3]>
!channel_tiles = partition_view<tile=(128), !channel>
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @rgb_gray(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %wr: tile<f32>,
                  %wg: tile<f32>, %wb: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %greens = offset %x, %c1 : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %blues = offset %x, %c2 : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %red_channel = make_tensor_view %x, shape = [%n], strides = [3] : tile<i32> -> !channel
    %red_tiles = make_partition_view %red_channel : !channel_tiles
    %green_channel = make_tensor_view %greens, shape = [%n], strides = [3] : tile<i32> -> !channel
    %green_tiles = make_partition_view %green_channel : !channel_tiles
    %blue_channel = make_tensor_view %blues, shape = [%n], strides = [3] : tile<i32> -> !channel
    %blue_tiles = make_partition_view %blue_channel : !channel_tiles
    %red, %t0 = load_view_tko weak %red_tiles[%block] : !channel_tiles, tile<i32> -> !run, token
    %green, %t1 = load_view_tko weak %green_tiles[%block] : !channel_tiles, tile<i32> -> !run, token
    %blue, %t2 = load_view_tko weak %blue_tiles[%block] : !channel_tiles, tile<i32> -> !run, token

    %wr1 = reshape %wr : tile<f32> -> tile<1xf32>
    %red_weight = broadcast %wr1 : tile<1xf32> -> !run
    %wg1 = reshape %wg : tile<f32> -> tile<1xf32>
    %green_weight = broadcast %wg1 : tile<1xf32> -> !run
    %wb1 = reshape %wb : tile<f32> -> tile<1xf32>
    %blue_weight = broadcast %wb1 : tile<1xf32> -> !run
    %from_red = mulf %red_weight, %red : !run
    %with_green = fma %green_weight, %green, %from_red : !run
    %gray = fma %blue_weight, %blue, %with_green : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t3 = store_view_tko weak %gray, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
