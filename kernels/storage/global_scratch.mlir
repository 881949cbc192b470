// Adds at most 512 values to a running total that the module holds, and copies the total to out.
// The global must keep its value from one launch to the next.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!store = tensor_view<512xf32, strides=[1]>
!slots = partition_view<tile=(128), !store>

cuda_tile.module @storage {
  global @total <f32: 0.0> : tile<512xf32>

  entry @global_scratch(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %total = get_global @total : tile<ptr<f32>>
    %total_vector = make_tensor_view %total, shape = [512], strides = [1] : !store
    %total_tiles = make_partition_view %total_vector : !slots
    %before, %read = load_view_tko weak %total_tiles[%block] : !slots, tile<i32> -> !run, token
    %after = addf %before, %value : !run
    %t1 = store_view_tko weak %after, %total_tiles[%block] token = %read : !run, !slots, tile<i32> -> token

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %after, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
