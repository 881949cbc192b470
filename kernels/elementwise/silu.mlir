// out = x / (1 + exp(-x)), stored as f16 and worked out in f32.
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!stored = tile<128xf16>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @silu(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %narrow, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !stored, token
    %value = ftof %narrow : !stored -> !run

    %negated = negf %value : !run
    %odds = exp %negated : !run
    %ones = constant <f32: 1.0> : !run
    %divisor = addf %ones, %odds : !run
    %gated = divf %value, %divisor : !run

    %result = ftof %gated : !run -> !stored
    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%block] : !stored, !tiles, tile<i32> -> token
    return
  }
}
