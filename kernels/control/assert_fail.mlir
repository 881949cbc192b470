// out = x + 1, after asserting that every lane is below limit. Where one is not, the right answer
// is that the assertion fires. The limit is positive, so the padding passes.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xi32>
!padded = partition_view<tile=(128), padding_value = zero, !vector>
!flags = tile<128xi1>

cuda_tile.module @control {
  entry @assert_fail(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %limit: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !padded, tile<i32> -> !run, token

    %limit1 = reshape %limit : tile<i32> -> tile<1xi32>
    %limits = broadcast %limit1 : tile<1xi32> -> !run
    %is_below = cmpi less_than %value, %limits, signed : !run -> !flags
    assert %is_below, "x has reached the limit" : !flags
    %ones = constant <i32: 1> : !run
    %result = addi %value, %ones : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
