"""`region_digest`, with a check on the operands of each `*`, `/` and `abs` in `game.world`.

These are platform-dependent only for complex operands, which a static check cannot see.
"""

import ast
import builtins
import runpy
from importlib.machinery import SourceFileLoader

import numpy as np


def is_on_an_axis(value):
    return np.all((value.real == 0) | (value.imag == 0))


def check_real(value):
    assert not np.iscomplexobj(value), "this operation is portable only for real operands"
    return value


def multiply_checked(left, right):
    if np.iscomplexobj(left) and np.iscomplexobj(right):
        assert is_on_an_axis(left) or is_on_an_axis(right), "use portable_math.multiply_complex"
    return left * right


def build_call(function_name, *arguments):
    return ast.Call(ast.Name(function_name), list(arguments))


class OperandChecks(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult):
            return build_call("multiply_checked", node.left, node.right)
        if isinstance(node.op, ast.Div):
            node.right = build_call("check_real", node.right)
        elif isinstance(node.op, ast.Pow):
            node.left = build_call("check_real", node.left)
        return node

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult | ast.Div):
            node.value = build_call("check_real", node.value)
        return node

    def visit_Call(self, node):
        self.generic_visit(node)
        if ast.unparse(node.func) in ("abs", "np.abs", "np.sign", "np.sqrt", "np.square"):
            node.args[0] = build_call("check_real", node.args[0])
        return node


def install_checks():
    get_original_code = SourceFileLoader.get_code

    def get_code(loader, module_name):
        if not module_name.startswith("game.world."):
            return get_original_code(loader, module_name)
        tree = OperandChecks().visit(ast.parse(loader.get_source(module_name)))
        return compile(ast.fix_missing_locations(tree), loader.path, "exec")

    SourceFileLoader.get_code = get_code
    vars(builtins).update(multiply_checked=multiply_checked, check_real=check_real)


if __name__ == "__main__":
    install_checks()
    runpy.run_module("tests.world.region_digest", run_name="__main__")
