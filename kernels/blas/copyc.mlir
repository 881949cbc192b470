// y = conj(x). A complex value is a pair of floats, the real part first.
!vector = tensor_view<?x2xf32, strides=[2,1]>
!tiles = partition_view<tile=(64x2), !vector>
!pairs = tile<64x2xf32>
!part = tile<64x1xf32>

cuda_tile.module @blas {
  entry @copyc(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles

    %x_pairs, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !tiles, tile<i32> -> !pairs, token
    %x_re = extract %x_pairs[%c0, %c0] : !pairs -> !part
    %x_im = extract %x_pairs[%c0, %c1] : !pairs -> !part
    %conjugate_im = negf %x_im : !part
    %conjugate = cat %x_re, %conjugate_im dim = 1 : !part, !part -> !pairs
    %stored = store_view_tko weak %conjugate, %y_tiles[%block, %c0]
        : !pairs, !tiles, tile<i32> -> token
    return
  }
}
