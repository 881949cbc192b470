// a = alpha x y^H + a, in place, for complex operands. Each block updates one 16 by 16 tile of a.
!matrix = tensor_view<?x?x2xf32, strides=[?,2,1]>
!vector = tensor_view<?x2xf32, strides=[2,1]>
!tiles = partition_view<tile=(16x2), !vector>
!a_tiles = partition_view<tile=(16x16x2), !matrix>
!pairs = tile<16x2xf32>
!part = tile<16x1xf32>
!block = tile<16x16x2xf32>
!plane = tile<16x16x1xf32>

cuda_tile.module @blas {
  entry @gerc(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %a: tile<ptr<f32>>, %m: tile<i32>,
              %n: tile<i32>, %alpha: tile<f32>, %alpha_im: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%m, 2], strides = [2, 1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %pitch = muli %n, %c2 : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %n, 2], strides = [%pitch, 2, 1]
        : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles

    // alpha x runs down the tile.
    %x_pairs, %t0 = load_view_tko weak %x_tiles[%row, %c0] : !tiles, tile<i32> -> !pairs, token
    %x_re = extract %x_pairs[%c0, %c0] : !pairs -> !part
    %x_im = extract %x_pairs[%c0, %c1] : !pairs -> !part
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas_re = broadcast %alpha1 : tile<1x1xf32> -> tile<16x1xf32>
    %alpha_im1 = reshape %alpha_im : tile<f32> -> tile<1x1xf32>
    %alphas_im = broadcast %alpha_im1 : tile<1x1xf32> -> tile<16x1xf32>
    %scaled_rr = mulf %alphas_re, %x_re : !part
    %scaled_ii = mulf %alphas_im, %x_im : !part
    %scaled_ri = mulf %alphas_re, %x_im : !part
    %scaled_re = subf %scaled_rr, %scaled_ii : !part
    %scaled_im = fma %alphas_im, %x_re, %scaled_ri : !part
    %down_re = reshape %scaled_re : !part -> tile<16x1x1xf32>
    %down_im = reshape %scaled_im : !part -> tile<16x1x1xf32>
    %left_re = broadcast %down_re : tile<16x1x1xf32> -> !plane
    %left_im = broadcast %down_im : tile<16x1x1xf32> -> !plane

    // conj(y) runs across it.
    %y_pairs, %t1 = load_view_tko weak %y_tiles[%column, %c0] : !tiles, tile<i32> -> !pairs, token
    %y_re = extract %y_pairs[%c0, %c0] : !pairs -> !part
    %y_im = extract %y_pairs[%c0, %c1] : !pairs -> !part
    %conjugate_im = negf %y_im : !part
    %across_re = reshape %y_re : !part -> tile<1x16x1xf32>
    %across_im = reshape %conjugate_im : !part -> tile<1x16x1xf32>
    %right_re = broadcast %across_re : tile<1x16x1xf32> -> !plane
    %right_im = broadcast %across_im : tile<1x16x1xf32> -> !plane

    %outer_rr = mulf %left_re, %right_re : !plane
    %outer_ii = mulf %left_im, %right_im : !plane
    %outer_ri = mulf %left_re, %right_im : !plane
    %outer_re = subf %outer_rr, %outer_ii : !plane
    %outer_im = fma %left_im, %right_re, %outer_ri : !plane
    %outer = cat %outer_re, %outer_im dim = 2 : !plane, !plane -> !block
    %old, %read = load_view_tko weak %a_tiles[%row, %column, %c0]
        : !a_tiles, tile<i32> -> !block, token
    %updated = addf %old, %outer : !block
    %stored = store_view_tko weak %updated, %a_tiles[%row, %column, %c0] token = %read
        : !block, !a_tiles, tile<i32> -> token
    return
  }
}
