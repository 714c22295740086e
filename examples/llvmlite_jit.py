"""Builds a function with llvmlite, cleans it up with irfold, and then compiles and calls it."""

import ctypes

from llvmlite import binding, ir

import irfold


def build() -> ir.Module:
    """`triangle(n)` adds up 1 to n. Each variable has a stack slot, as in most front ends."""
    module, i64 = ir.Module(), ir.IntType(64)
    function = ir.Function(module, ir.FunctionType(i64, [i64]), "triangle")
    entry, test, body, done = map(function.append_basic_block, ["entry", "test", "body", "done"])

    builder = ir.IRBuilder(entry)
    n, total = builder.alloca(i64, name="n"), builder.alloca(i64, name="total")
    builder.store(function.args[0], n)
    builder.store(i64(0), total)
    builder.branch(test)

    builder.position_at_end(test)
    builder.cbranch(builder.icmp_signed(">", builder.load(n), i64(0)), body, done)

    builder.position_at_end(body)
    builder.store(builder.add(builder.load(total), builder.load(n)), total)
    builder.store(builder.sub(builder.load(n), i64(1)), n)
    builder.branch(test)

    builder.position_at_end(done)
    builder.ret(builder.load(total))
    return module


def main() -> None:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine()

    # irfold folds sizes and addresses, so it must know the target that the code will run on.
    text = irfold.simplify(
        str(build()),
        clean=True,
        triple=machine.triple,
        data_layout=str(machine.target_data),
        llvm_version=binding.llvm_version_info[0],
    )
    print(text)

    module = binding.parse_assembly(text)
    module.verify()
    with binding.create_mcjit_compiler(module, machine) as engine:
        engine.finalize_object()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
        triangle = signature(engine.get_function_address("triangle"))
        print("triangle(100) =", triangle(100))


if __name__ == "__main__":
    main()
