// GELU by its approximation: out = x / 2 (1 + tanh(c (x + kk x^3))).
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @gelu_tanh(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %c: tile<f32>,
                   %kk: tile<f32>) {
    %part, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%part] : !tiles, tile<i32> -> !run, token

    %c1 = reshape %c : tile<f32> -> tile<1xf32>
    %cs = broadcast %c1 : tile<1xf32> -> !run
    %kk1 = reshape %kk : tile<f32> -> tile<1xf32>
    %kks = broadcast %kk1 : tile<1xf32> -> !run
    %square = mulf %value, %value : !run
    %cube = mulf %square, %value : !run
    %bent = fma %kks, %cube, %value : !run
    %angle = mulf %bent, %cs : !run
    %gate = tanh %angle : !run
    %halves = constant <f32: 0.5> : !run
    %half = mulf %value, %halves : !run
    %result = fma %half, %gate, %half : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%part] : !run, !tiles, tile<i32> -> token
    return
  }
}
