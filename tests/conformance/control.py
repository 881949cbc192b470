"""Control flow, tokens, the grid, globals, assertions and printing."""

from checks import Buffer, Check, Kernel, Pointers, Tile
from formats import BF16, F16, F32, F64, I1, I8, I16, I32, I64, INTEGERS, edges, singles
from shapes import block, scalar

GLOBALS = """  global @counts alignment = 128 <i32: [1, -2, 3, 2147483647]> : tile<4xi32>
  global private constant @halves <f16: [0.5, -1.5]> : tile<2xf16>"""


def branches():
    tiles = [block(F32, 64), block(F32, 64, seed="other")]
    for taken in (0, 1):
        body = "%r = if %c -> ($a) {\nyield %a : $a\n} else {\nyield %b : $a\n}"
        yield Check(f"if {taken}", body, [*tiles, scalar(taken, I1)], F32)


def loops():
    for form in INTEGERS[1:]:
        ranges = {
            "across zero": ("", -5, 9, 3),
            "with no trips": ("", 4, -4, 1),
            "unsigned, across the sign bit": ("unsigned", form.sign - 3, form.sign + 6, 2),
        }
        for name, (sign, *bounds) in ranges.items():
            body = f"""%r = for {sign} %i in (%a to %b, step %c) : $a
                iter_values(%sum = %c) -> ($a) {{
                %scaled = muli %sum, %c : $a
                %next = addi %scaled, %i : $a
                continue %next : $a
                }}"""
            yield Check(f"for {form} {name}", body, [scalar(each, form) for each in bounds], form)
    body = """%one = constant <i32: 1> : $b
        %r = loop iter_values(%x = %a, %left = %b) : $a, $b -> $a {
        %doubled = addi %x, %x : $a
        %fewer = subi %left, %one : $b
        %done = cmpi less_than %fewer, %one, signed : $b -> tile<i1>
        if %done {
        break %RESULT : $a
        }
        continue %doubled, %fewer : $a, $b
        }"""
    for name, result in [("new", "doubled"), ("carried", "x")]:
        operands = [block(I32, 64), scalar(5)]
        yield Check(
            f"loop, break with the {name} tile", body.replace("RESULT", result), operands, I32
        )


def assumptions():
    fours = Tile(I32, I32.lanes(i // 4 * 8 for i in range(64)))
    ramps = Tile(I32, I32.lanes(i // 4 * 8 + i % 4 for i in range(64)))
    for claim, tile in [
        ("div_by<8>", fours),
        ("div_by<8, every 4 along 0>", ramps),
        ("same_elements<[4]>", fours),
        ("bounded<0, 123>", ramps),
    ]:
        yield Check(f"assume {claim}", f"%r = assume {claim}, %a : $a", [tile], I32)
    body = '%r = cmpi equal %a, %a, signed : $a -> $r\nassert %r, "never" : $r'
    yield Check("assert that holds", body, [ramps], I1)


def storage():
    for name, symbol, form in [
        ("get_global", "counts", I32),
        ("get_global constant", "halves", F16),
    ]:
        body = f"""%first = get_global @{symbol} : tile<ptr<{form}>>
            %p = offset %first, %a : tile<ptr<{form}>>, $a -> tile<ptr<{form}>>
            %r, %t = load_ptr_tko weak %p : tile<ptr<{form}>> -> $r, token"""
        yield Check(name, body, [scalar(1)], form)
    for shared in ["", " global"]:
        body = f"""%own = alloca num_elem = 64, alignment = 16{shared} : tile<ptr<f32>>
            %one = reshape %own : tile<ptr<f32>> -> tile<1xptr<f32>>
            %all = broadcast %one : tile<1xptr<f32>> -> tile<64xptr<f32>>
            %lanes = iota : $b
            %forward = offset %all, %lanes : tile<64xptr<f32>>, $b -> tile<64xptr<f32>>
            %backward = offset %all, %b : tile<64xptr<f32>>, $b -> tile<64xptr<f32>>
            %t = store_ptr_tko weak %forward, %a : tile<64xptr<f32>>, $a -> token
            %r, %u = load_ptr_tko weak %backward token=%t : tile<64xptr<f32>> -> $r, token"""
        backward = Tile(I32, I32.lanes(range(63, -1, -1)))
        yield Check(f"alloca{shared}", body, [block(F32, 64), backward], F32)


def tokens():
    links = {
        "make_token, join_tokens": "%new = make_token : token\n%u = join_tokens %t, %new : token",
        "memory_fence_alias_tko": "%u = memory_fence_alias_tko %t",
        "gdc_wait_tko": "%u = gdc_wait_tko token = %t -> token",
        "gdc_launch_dependents_tko": "%u = gdc_launch_dependents_tko token = %t -> token",
    }
    for name, link in links.items():
        body = f"""%t = store_ptr_tko weak %a, %b : $a, $b -> token
            {link}
            %turned = permute %a [1, 0] : $a -> $a
            %r, %w = load_ptr_tko weak %turned token=%u : $a -> $r, token"""
        memory = Pointers(I32, singles(I32, 256).reshape(16, 16))
        yield Check(name, body, [memory, block(I32, 16, 16, seed="new")], I32)


def grid():
    """Blocks on one diagonal return early. The others add up what they know of the grid."""
    body = """%x, %y, %z = get_tile_block_id : $b
        %columns, %rows, %layers = get_num_tile_blocks : $b
        %leaves = cmpi equal %y, %z, signed : $b -> tile<i1>
        if %leaves {
        return
        }
        %plane = muli %z, %rows : $b
        %place = addi %plane, %y : $b
        %p = offset %a, %place : $a, $b -> $a
        %tens = muli %layers, %b : $b
        %sum = addi %tens, %columns : $b
        %known = addi %sum, %x : $b
        %old, %t = atomic_rmw_tko relaxed device %p, add, %known : $a, $b -> $b, token"""
    return Check("the grid, and return", body, [Buffer(I32, I32.lanes([0] * 16)), scalar(10)])


def printing():
    def row(form):
        return Tile(form, form.lanes((edges(form) * 16)[:16]))

    fields = [
        (f"%{'ll' * (form == I64)}{letter}", row(form))
        for form in (I1, I8, I16, I32, I64)
        for letter in "dux"
    ]
    fields += [(f"%{letter}", row(form)) for form in (F16, BF16, F32, F64) for letter in "eg"]
    fields += [
        (field, scalar(-12.625, F32)) for field in ["%f", "%.1f", "%+10.2f", "%-10.2f|", "%E", "%a"]
    ]
    fields += [
        (field, scalar(77))
        for field in ["%i", "%5d", "%05d", "%-5d|", "%#x", "%X", "%o", "%c", "%d%%"]
    ]
    fields += [("%d", block(I8, 2, 4)), ("%d", block(I8, 2, 2, 2)), ("%d", block(I8, 1))]
    lines = ["%t0 = make_token : token"]
    for i, (field, tile) in enumerate(fields):
        label = f"{tile.form} {field.replace('%', '')}"
        lines.append(
            f'%t{i + 1} = print_tko "{label}: {field}\\n", %a{i} token=%t{i} : $a{i} -> token'
        )
    return Check("print_tko", "\n".join(lines), [tile for _, tile in fields])


def failing_assertion():
    lanes = I1.lanes(i != 37 for i in range(64))
    return Check("assert that fails", 'assert %a, "one lane is false" : $a', [Tile(I1, lanes)])


def kernels():
    return [
        Kernel("control", [*branches(), *loops(), *assumptions()]),
        Kernel("storage", [*storage(), *tokens()], globals=GLOBALS),
        Kernel("grid", [grid()], more_axes=[3, 4]),
        Kernel("printing", [printing()]),
        Kernel("assertion", [failing_assertion()], asserts=True),
    ]
