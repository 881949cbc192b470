"""Loads, stores and atomics, through pointers and through views."""

from checks import Buffer, Check, Kernel, Pointers, Table, Tile, lanewise, over, title
from formats import BASIC_FLOATS, F32, F64, I1, I32, I64, INTEGERS, NUMBERS, pairs, singles
from shapes import block, scalar

SCOPES = ["tl_blk", "device", "sys"]
INTEGER_MODES = ["and", "or", "xor", "add", "max", "min", "umax", "umin"]
UPDATES = [(mode, form) for form in (I32, I64) for mode in INTEGER_MODES]
UPDATES += [("addf", form) for form in BASIC_FLOATS]
WORDS = [I32, I64, F32, F64]
PADDINGS = ["zero", "neg_zero", "nan", "pos_inf", "neg_inf"]

# Views show 13 rows of 21 elements of a 16x32 buffer, so tiles of 8x16 hang over both edges.
PADDED = "tile=(8x16), padding_value = zero"
WINDOWS = "tile=(8x16), traversal_strides=[3,5], padding_value = zero"
ORIGIN = [scalar(0), scalar(0)]
CORNER = [scalar(1), scalar(1)]


def pointer_accesses():
    mask = block(I1, 256)
    for form in NUMBERS:
        memory, other = Pointers(form, singles(form, 256)), Tile(form, singles(form, 256)[::-1])
        body = "%r, %t = load_ptr_tko weak %a, %b, %c : $a, $b, $c -> $r, token"
        yield Check(f"load_ptr_tko {form} padded", body, [memory, mask, other], form)
        body = "%t = store_ptr_tko weak %a, %c, %b : $a, $c, $b -> token"
        yield Check(f"store_ptr_tko {form} masked", body, [memory, mask, other])


def addresses():
    table = Table(I32, I32.lanes(range(1000, 1512)))
    for form in INTEGERS:
        body = """%half = constant <i32: 256> : tile<i32>
            %middle = offset %a, %half : $a, tile<i32> -> $a
            %one = reshape %middle : $a -> tile<1xptr<i32>>
            %all = broadcast %one : tile<1xptr<i32>> -> tile<256xptr<i32>>
            %each = offset %all, %b : tile<256xptr<i32>>, $b -> tile<256xptr<i32>>
            %r, %t = load_ptr_tko weak %each : tile<256xptr<i32>> -> $r, token"""
        yield Check(
            f"offset by {form}",
            body,
            [table, Tile(form, form.lanes(range(-128, 128)))],
            I32,
            (256,),
        )
    body = """%address = ptr_to_int %a : $a -> tile<i64>
        %moved = addi %address, %b : tile<i64>
        %p = int_to_ptr %moved : tile<i64> -> $a
        %r, %t = load_ptr_tko weak %p : $a -> $r, token"""
    yield Check("ptr_to_int, int_to_ptr", body, [table, scalar(40, I64)], I32, ())


def orderings():
    memory, value = Pointers(I32, singles(I32, 64)), block(I32, 64, seed="value")
    for scope in SCOPES:
        for load, store in [("relaxed", "relaxed"), ("acquire", "release")]:
            body = f"""%r, %t = load_ptr_tko {load} {scope} %a : $a -> $r, token
                %u = store_ptr_tko {store} {scope} %a, %b token=%t : $a, $b -> token"""
            yield Check(
                f"load_ptr_tko {load}, store_ptr_tko {store} {scope}", body, [memory, value], I32
            )
        for order in ["relaxed", "acquire", "release", "acq_rel"]:
            body = f"%r, %t = atomic_rmw_tko {order} {scope} %a, add, %b : $a, $b -> $r, token"
            yield Check(f"atomic_rmw_tko {order} {scope}", body, [memory, value], I32)
            body = f"%r, %t = atomic_cas_tko {order} {scope} %a, %c, %b : $a, $b -> $r, token"
            yield Check(
                f"atomic_cas_tko {order} {scope}", body, [memory, value, block(I32, 64)], I32
            )


def atomics():
    mask = block(I1, 1024)
    for mode, form in UPDATES + [("xchg", form) for form in WORDS]:
        old, new = pairs(form)
        operands = [Pointers(form, old), Tile(form, new), mask]
        body = f"%r, %t = atomic_rmw_tko relaxed device %a, {mode}, %b : $a, $b -> $r, token"
        yield Check(f"atomic_rmw_tko {form} {mode}", body, operands[:2], form)
        body = (
            f"%old, %t = atomic_rmw_tko relaxed device %a, {mode}, %b, %c : $a, $b, $c -> $b, token"
        )
        yield Check(f"atomic_rmw_tko {form} {mode} masked", body, operands)
    for form in WORDS:
        old, expected = pairs(form)
        operands = [Pointers(form, old), Tile(form, expected), Tile(form, old[::-1]), mask]
        body = "%r, %t = atomic_cas_tko relaxed device %a, %b, %c : $a, $b -> $r, token"
        yield Check(f"atomic_cas_tko {form}", body, operands[:3], form)
        body = "%r, %t = atomic_cas_tko relaxed device %a, %b, %c, %d : $a, $b, $d -> $r, token"
        yield Check(f"atomic_cas_tko {form} masked", body, operands, form)


def contention():
    """Many lanes update each of a few elements, in modes whose order cannot matter."""
    places = Tile(I32, I32.lanes(i * i % 13 for i in range(256)))
    for mode in INTEGER_MODES:
        body = f"""%one = reshape %a : $a -> tile<1xptr<i32>>
            %all = broadcast %one : tile<1xptr<i32>> -> tile<256xptr<i32>>
            %each = offset %all, %b : tile<256xptr<i32>>, $b -> tile<256xptr<i32>>
            %old, %t = atomic_rmw_tko relaxed device %each, {mode}, %c
                : tile<256xptr<i32>>, $c -> $c, token"""
        operands = [Buffer(I32, block(I32, 16).lanes), places, block(I32, 256)]
        yield Check(f"atomic_rmw_tko {mode}, contended", body, operands)


def view(kind, form, before, after="", shape=(13, 21)):
    """The lines that make %view of the buffer %a, and its type."""
    tensor = f"tensor_view<{shape[0]}x{shape[1]}x{form}, strides=[32,1]>"
    tiles = f"{kind}_view<{before}, {tensor}{after}>"
    lines = f"""%tensor = make_tensor_view %a, shape = {list(shape)}, strides = [32, 1] : {tensor}
        %view = make_{kind}_view %tensor : {tiles}\n"""
    return lines, tiles


def load_view(name, form, made, indices=CORNER, order="weak", options=""):
    lines, tiles = made
    types = "$b" if indices[0].lanes.shape == indices[1].lanes.shape else "$b, $c"
    body = f"""{lines}%r, %t = load_view_tko {order} %view[%b, %c] {options}
        : {tiles}, {types} -> $r, token"""
    operands = [Table(form, singles(form, 512)), *indices]
    return Check(title("load_view_tko", form, name), body, operands, form, (8, 16))


def store_view(name, form, made, indices=CORNER, order="weak", options=""):
    lines, tiles = made
    types = "$b" if indices[0].lanes.shape == indices[1].lanes.shape else "$b, $c"
    body = f"""{lines}%t = store_view_tko {order} %d, %view[%b, %c] {options}
        : $d, {tiles}, {types} -> token"""
    operands = [Buffer(form, singles(form, 512)), *indices, block(form, 8, 16)]
    return Check(title("store_view_tko", form, name), body, operands)


def views(form):
    rows = Tile(I32, I32.lanes([12, 0, 5, 13, 3, 40, 7, 1]))
    variants = [
        ("partition", view("partition", form, PADDED), CORNER),
        ("strided", view("strided", form, WINDOWS), [scalar(2), scalar(3)]),
        ("gather", view("gather_scatter", form, PADDED, ", sparse_dim=0"), [rows, scalar(8)]),
    ]
    for name, made, indices in variants:
        yield load_view(name, form, made, indices)
        yield store_view(name, form, made, indices)


def paddings():
    for form in NUMBERS:
        for padding in PADDINGS[1:] if form.exponent else []:
            if form.has_infinity or "inf" not in padding:
                made = view("partition", form, f"tile=(8x16), padding_value = {padding}")
                yield load_view(f"padded with {padding}", form, made)


def view_options():
    plain = view("partition", F32, PADDED)
    unpadded = view("partition", F32, "tile=(8x16)")
    turned = view("partition", F32, PADDED, ", dim_map=[1, 0]")
    windows = view("strided", F32, WINDOWS, ", dim_map=[1, 0]")
    columns = view("gather_scatter", F32, PADDED, ", sparse_dim=1")
    chosen = Tile(I32, I32.lanes((7 * i) % 24 - 1 for i in range(16)))
    for access, ordered in [(load_view, "acquire"), (store_view, "release")]:
        yield access("partition dim_map", F32, turned, [scalar(2), scalar(0)])
        yield access("strided dim_map", F32, windows, [scalar(5), scalar(1)])
        yield access("gather of columns", F32, columns, [scalar(7), chosen])
        yield access("inbounds", F32, unpadded, ORIGIN, options="inbounds = [true, true]")
        hints = "optimization_hints = <sm_90 = {allow_tma = false}>"
        yield access("without TMA", F32, plain, options=hints)
        yield access("i64 indices", F32, plain, [scalar(1, I64), scalar(0, I64)])
        for order in ["relaxed device", f"{ordered} sys"]:
            yield access(order, F32, plain, order=order)
    kinds = {"partition": plain, "dim_map": turned, "strided": windows, "gather": columns}
    table = Table(F32, singles(F32, 512))
    for name, (lines, tiles) in kinds.items():
        for axis, results in enumerate(["%r, %columns", "%rows, %r"]):
            body = f"{lines}{results} = get_index_space_shape %view : {tiles} -> $r"
            yield Check(f"get_index_space_shape {name} axis {axis}", body, [table], I32, ())


def dynamic_views():
    tensor = "tensor_view<?x?xf32, strides=[?,?]>"
    tiles = f"partition_view<tile=(8x16), padding_value = zero, {tensor}>"
    for form in INTEGERS[1:]:
        operands = [Table(F32, singles(F32, 512)), *(scalar(each, form) for each in (7, 11, 3, 23))]
        lines = f"""%tensor = make_tensor_view %a, shape = [%b, %c], strides = [%d, %e]
            : $b -> {tensor}\n"""
        body = f"""{lines}%view = make_partition_view %tensor : {tiles}
            %zero = constant <{form}: 0> : $b
            %r, %t = load_view_tko weak %view[%zero, %zero] : {tiles}, $b -> $r, token"""
        yield Check(f"make_tensor_view of {form} sizes and strides", body, operands, F32, (8, 16))
        body = f"{lines}%rows, %r = get_tensor_shape %tensor : {tensor} -> $r"
        yield Check(f"get_tensor_shape {form}", body, operands, form, ())


def view_atomics():
    def update(name, form, mode, made, scope, indices, values):
        lines, tiles = made
        body = f"""{lines}%t = atomic_red_view_tko relaxed {scope} %view[%b, %c], {mode}, %d
            : $d, {tiles}, $b -> token"""
        operands = [Buffer(form, pairs(form)[0]), *indices, Tile(form, values)]
        return Check(title("atomic_red_view_tko", form, mode, name), body, operands)

    for mode, form in UPDATES:
        made = view("partition", form, "tile=(32x32)", shape=(29, 28))
        yield update("", form, mode, made, "device", ORIGIN, pairs(form)[1].reshape(32, 32))
    made = view("strided", I32, "tile=(8x16), traversal_strides=[3,5]")
    yield update("strided tl_blk", I32, "add", made, "tl_blk", CORNER, block(I32, 8, 16).lanes)


def kernels():
    return [
        Kernel("pointers", [*pointer_accesses(), *addresses(), *orderings(), *contention()]),
        lanewise("atomics", atomics()),
        Kernel("views", [*over(NUMBERS, views), *paddings()]),
        Kernel("view-options", [*view_options(), *dynamic_views()]),
        Kernel("view-atomics", list(view_atomics())),
    ]
