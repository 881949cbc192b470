// out = x / sqrt(mean(x * x) + epsilon), through pointers. Lane 0 is left out of everything.
!floats = tile<8xf32>
!pointers = tile<8xptr<f32>>
!lanes = tile<8xi32>
!mask = tile<8xi1>

cuda_tile.module @m {
  // fires: args-swapped, scalar-frozen
  entry @normalise(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %lane = iota : !lanes
    %n_1 = reshape %n : tile<i32> -> tile<1xi32>
    %n_all = broadcast %n_1 : tile<1xi32> -> tile<8xi32>
    %first = constant <i32: 0> : !lanes
    %inside = cmpi less_than %lane, %n_all, signed : !lanes -> !mask
    %later = cmpi greater_than %lane, %first, signed : !lanes -> !mask
    // fires: mask-term-dropped
    %live = andi %inside, %later : !mask
    %x_1 = reshape %x : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_all = broadcast %x_1 : tile<1xptr<f32>> -> tile<8xptr<f32>>
    // fires: offset-dropped, offset-off-by-one
    %from = offset %x_all, %lane : !pointers, !lanes -> !pointers
    %zero = constant <f32: 0.0> : !floats
    // fires: load-mask-dropped, padding-changed, padding-poisoned
    %v, %read = load_ptr_tko weak %from, %live, %zero : !pointers, !mask, !floats -> !floats, token
    %squares = mulf %v, %v : !floats
    // fires: reduce-half-dropped, accumulator-narrowed, float-op-replaced
    %sum = reduce %squares dim=0 identities=[0.0 : f32] : !floats -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %combined = addf %p, %q : tile<f32>
        yield %combined : tile<f32>
      }
    %count = itof %n signed : tile<i32> -> tile<f32>
    // fires: divisor-off-by-one
    %mean = divf %sum, %count : tile<f32>
    %epsilon = constant <f32: 0.0001> : tile<f32>
    // fires: epsilon-dropped
    %safe = addf %mean, %epsilon : tile<f32>
    %scale = rsqrt %safe : tile<f32>
    %scale_1 = reshape %scale : tile<f32> -> tile<1xf32>
    %scale_all = broadcast %scale_1 : tile<1xf32> -> tile<8xf32>
    %y = mulf %v, %scale_all : !floats
    %out_1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_all = broadcast %out_1 : tile<1xptr<f32>> -> tile<8xptr<f32>>
    %to = offset %out_all, %lane : !pointers, !lanes -> !pointers
    // fires: store-mask-dropped
    %written = store_ptr_tko weak %to, %y, %live : !pointers, !floats, !mask -> token
    return
  }
}
