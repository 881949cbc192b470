// A hash chain: `rounds` rounds of multiply, add and xor-shift on each i32. The middle shift of a
// round is arithmetic and the other two are logical.
!vector = !cuda_tile.tensor_view<?xi32, strides=[1]>
!tiles = !cuda_tile.partition_view<tile=(128), !vector>
!words = !cuda_tile.tile<128xi32>

cuda_tile.module @integer {
  entry @rainbow(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>, %rounds: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %seed, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !words, token

    %k1 = constant <i32: 0x2C1B3C6D> : !words
    %k2 = constant <i32: 0x165667B1> : !words
    %k3 = constant <i32: 0x297A2D39> : !words
    %c13 = constant <i32: 13> : !words
    %c15 = constant <i32: 15> : !words
    %c16 = constant <i32: 16> : !words
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %hash = for %round in (%c0 to %rounds, step %c1) : tile<i32> iter_values(%h = %seed) -> (!words) {
      %spread = muli %h, %k1 : !words
      %high = shri %spread, %c15 unsigned : !words
      %folded = xori %spread, %high : !words
      %moved = addi %folded, %k2 : !words
      %signed_high = shri %moved, %c13 signed : !words
      %refolded = xori %moved, %signed_high : !words
      %respread = muli %refolded, %k3 : !words
      %top = shri %respread, %c16 unsigned : !words
      %next = xori %respread, %top : !words
      continue %next : !words
    }

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %hash, %out_tiles[%block] : !words, !tiles, tile<i32> -> token
    return
  }
}
