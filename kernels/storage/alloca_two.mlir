// out = x - (-1 - x), with each operand kept in an allocation of its own. Two that shared an
// address would give 0.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xi32>
!pointers = tile<128xptr<i32>>

cuda_tile.module @storage {
  entry @alloca_two(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token
    %minus_ones = constant <i32: -1> : !run
    %complement = subi %minus_ones, %value : !run

    %lane = iota : !run
    %first = alloca num_elem = 128, alignment = 16 : tile<ptr<i32>>
    %first1 = reshape %first : tile<ptr<i32>> -> tile<1xptr<i32>>
    %first_base = broadcast %first1 : tile<1xptr<i32>> -> !pointers
    %first_at = offset %first_base, %lane : !pointers, !run -> !pointers
    %second = alloca num_elem = 128, alignment = 16 : tile<ptr<i32>>
    %second1 = reshape %second : tile<ptr<i32>> -> tile<1xptr<i32>>
    %second_base = broadcast %second1 : tile<1xptr<i32>> -> !pointers
    %second_at = offset %second_base, %lane : !pointers, !run -> !pointers

    %one_written = store_ptr_tko weak %first_at, %value : !pointers, !run -> token
    %both_written = store_ptr_tko weak %second_at, %complement token = %one_written : !pointers, !run -> token
    %left, %left_read = load_ptr_tko weak %first_at token = %both_written : !pointers -> !run, token
    %right, %right_read = load_ptr_tko weak %second_at token = %both_written : !pointers -> !run, token
    %difference = subi %left, %right : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %difference, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
