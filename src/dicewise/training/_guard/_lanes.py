"""Sixteen floats that compiled code handles as one value.

Numba does not vectorise loops this short, and the guard's training is little else. LLVM maps
these onto whatever vectors the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
Lanes = Any

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_TYPE = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any, build: Callable[..., Any]) -> Any:
    """A function of one or two values, either of which may be a number for every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(signature.args, values, strict=True)
        return build(builder, *(_spread(context, builder, *pair) for pair in given))

    if build.__code__.co_argcount == 2:
        return intrinsic(lambda _, a: (result(a), generate))
    return intrinsic(lambda _, a, b: (result(a, b), generate))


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


exp, over_root = _operation(_TYPE, _exp), _operation(_TYPE, _over_root)
total = _operation(
    types.float32, lambda b, x: _call(b, "vector.reduce.fadd.v16f32", _FLOAT, _FLOAT(0.0), x)
)
most = _operation(types.float32, lambda b, x: _call(b, "vector.reduce.fmax.v16f32", _FLOAT, x))


def _teach(sign: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_TYPE, lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(sign)(lambda a, b: (lambda a, b: apply(a, b)) if _TYPE in (a, b) else None)


for _sign, _name in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"):
    _teach(getattr(operator, _sign), _name)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [row])


def _load(_: Any, floats: Any, row: Any) -> Any:
    """The nth sixteen of a C-ordered float32 array, whatever its shape. Nothing is checked."""
    return _TYPE(floats, row), lambda *call: call[1].load(_address(*call), align=4)


def _store(_: Any, floats: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(floats, row, lanes), generate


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
store: Any = intrinsic(_store)
