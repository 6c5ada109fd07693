"""Sixteen floats that compiled code handles as one value.

Numba does not vectorise loops this short, or look-ups in a small table, and the solver and the
heads-up policy's training are little else. LLVM maps these onto whatever vectors the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
TABLE = 8
"""`pick` reads only so many lanes, which takes most processors one instruction."""
Lanes = Any

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_TYPE = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any, build: Callable[..., Any]) -> Any:
    """A function of up to three values, any of which may be a number for every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(signature.args, values, strict=True)
        return build(builder, *(_spread(context, builder, *pair) for pair in given))

    if build.__code__.co_argcount == 2:
        return intrinsic(lambda _, a: (result(a), generate))
    if build.__code__.co_argcount == 3:
        return intrinsic(lambda _, a, b: (result(a, b), generate))
    return intrinsic(lambda _, a, b, c: (result(a, b, c), generate))


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _TYPE:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, _INT(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}")
    return builder.call(function, values, fastmath=("reassoc", "nnan"))


def _exp(builder: Any, x: Any) -> Any:
    """2**n times a cubic in the rest, good to one part in 5,000.

    It is zero below about -25, because numbers that are far smaller slow the processor down.
    """
    power = builder.fmul(x, _FLOATS(1.4426950409))
    whole = _call(builder, "floor.v16f32", _FLOATS, power)
    rest, cubic = builder.fsub(power, whole), _FLOATS(0.0780245)
    for term in 0.2260672, 0.6958336, 1.0:
        cubic = builder.fadd(builder.fmul(cubic, rest), _FLOATS(term))
    exponent = builder.shl(builder.add(builder.fptosi(whole, _INTS), _INTS(127)), _INTS(23))
    exact = builder.fmul(cubic, builder.bitcast(exponent, _FLOATS))
    return builder.select(builder.fcmp_ordered(">", power, _FLOATS(-36.0)), exact, _FLOATS(0.0))


def _over_root(builder: Any, x: Any) -> Any:
    """One over the square root, to within 4%, by halving the bits of the exponent."""
    halved = builder.lshr(builder.bitcast(x, _INTS), _INTS(1))
    return builder.bitcast(builder.sub(_INTS(0x5F37642F), halved), _FLOATS)


def _is_positive(builder: Any, x: Any) -> Any:
    return builder.fcmp_ordered(">", x, _FLOATS(0.0))


exp, over_root = _operation(_TYPE, _exp), _operation(_TYPE, _over_root)
total = _operation(
    types.float32, lambda b, x: _call(b, "vector.reduce.fadd.v16f32", _FLOAT, _FLOAT(0.0), x)
)
most = _operation(types.float32, lambda b, x: _call(b, "vector.reduce.fmax.v16f32", _FLOAT, x))
filled = _operation(_TYPE, lambda _, number: number)
larger = _operation(_TYPE, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
if_positive = _operation(_TYPE, lambda b, x, yes, no: b.select(_is_positive(b, x), yes, no))
positive_bits = _operation(types.uint16, lambda b, x: b.bitcast(_is_positive(b, x), ir.IntType(16)))


def _teach(sign: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_TYPE, lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(sign)(lambda a, b: (lambda a, b: apply(a, b)) if _TYPE in (a, b) else None)


for _sign, _name in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _teach(getattr(operator, _sign), _name)
    _teach(getattr(operator, f"i{_sign}"), _name)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    row = context.cast(builder, values[1], signature.args[1], types.int64)
    if context.enable_boundscheck:
        rows = builder.sdiv(array.nitems, array.nitems.type(LANES))
        cgutils.do_boundscheck(context, builder, row, rows)
    return builder.gep(builder.bitcast(array.data, _FLOATS.as_pointer()), [row])


def _load(_: Any, floats: Any, row: Any) -> Any:
    """The nth sixteen of a C-ordered float32 array, whatever its shape."""
    return _TYPE(floats, row), lambda *call: call[1].load(_address(*call), align=4)


def _store(_: Any, floats: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(floats, row, lanes), generate


def _pick(_: Any, places: Any, row: Any, table: Any) -> Any:
    """For the nth sixteen of an int32 array, the lanes of `table` that they name."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        chosen = builder.load(builder.bitcast(address, _INTS.as_pointer()), align=4)

        def part(vector: Any, start: int) -> Any:
            lanes = ir.VectorType(_INT, TABLE)([*range(start, start + TABLE)])
            return builder.shuffle_vector(vector, vector, lanes)

        halves, small = [], part(values[2], 0)
        for start in 0, TABLE:
            half, named = small, part(chosen, start)
            for lane in map(_INT, range(TABLE)):
                entry = builder.extract_element(small, builder.extract_element(named, lane))
                half = builder.insert_element(half, entry, lane)
            halves.append(half)
        return builder.shuffle_vector(*halves, _INTS([*range(LANES)]))

    return _TYPE(places, row, table), generate


def _fetch(_: Any, floats: Any, row: Any) -> Any:
    """Ask the memory for a row that will soon be written, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = _address(context, builder, signature, values)
        hints = builder.bitcast(start, cgutils.voidptr_t), _INT(1), _INT(3), _INT(1)
        shape = ir.FunctionType(ir.VoidType(), [hint.type for hint in hints])
        builder.call(cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch"), hints)

    return types.void(floats, row), generate


fetch: Any = intrinsic(_fetch)
load: Any = intrinsic(_load)
pick: Any = intrinsic(_pick)
store: Any = intrinsic(_store)
