// out = silu(gate) up, where silu(g) = g / (1 + exp(-g)).
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @transformer {
  entry @swiglu_act(%gate: tile<ptr<f32>>, %up: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                    %n: tile<i32>) {
    %part, %by, %bz = get_tile_block_id : tile<i32>
    %gate_vector = make_tensor_view %gate, shape = [%n], strides = [1] : tile<i32> -> !vector
    %gate_tiles = make_partition_view %gate_vector : !tiles
    %up_vector = make_tensor_view %up, shape = [%n], strides = [1] : tile<i32> -> !vector
    %up_tiles = make_partition_view %up_vector : !tiles
    %g, %t0 = load_view_tko weak %gate_tiles[%part] : !tiles, tile<i32> -> !run, token
    %u, %t1 = load_view_tko weak %up_tiles[%part] : !tiles, tile<i32> -> !run, token

    %ones = constant <f32: 1.0> : !run
    %opposite = negf %g : !run
    %decay = exp %opposite : !run
    %divisor = addf %ones, %decay : !run
    %silu = divf %g, %divisor : !run
    %gated = mulf %silu, %u : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %gated, %out_tiles[%part] : !run, !tiles, tile<i32> -> token
    return
  }
}
