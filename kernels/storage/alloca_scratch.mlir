// out = (x + x) + x, where the first sum goes through an allocation of the block's own.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!words = tile<128xi32>
!pointers = tile<128xptr<f32>>

cuda_tile.module @storage {
  entry @alloca_scratch(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %lane = iota : !words
    %scratch = alloca num_elem = 128, alignment = 16 : tile<ptr<f32>>
    %scratch1 = reshape %scratch : tile<ptr<f32>> -> tile<1xptr<f32>>
    %scratch_base = broadcast %scratch1 : tile<1xptr<f32>> -> !pointers
    %scratch_at = offset %scratch_base, %lane : !pointers, !words -> !pointers
    %doubled = addf %value, %value : !run
    %written = store_ptr_tko weak %scratch_at, %doubled : !pointers, !run -> token
    %kept, %read = load_ptr_tko weak %scratch_at token = %written : !pointers -> !run, token
    %tripled = addf %kept, %value : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %tripled, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
