// out = x / divisor, toward zero. The compiler is told that every lane is a multiple of 16, which
// must not change the answer.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xi32>
!padded = partition_view<tile=(128), padding_value = zero, !vector>

cuda_tile.module @control {
  entry @assume_divby(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %divisor: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !padded, tile<i32> -> !run, token

    %multiple = assume div_by<16>, %value : !run
    %divisor1 = reshape %divisor : tile<i32> -> tile<1xi32>
    %divisors = broadcast %divisor1 : tile<1xi32> -> !run
    %quotient = divi %multiple, %divisors signed : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %quotient, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
