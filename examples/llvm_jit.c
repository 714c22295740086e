/* Builds a function with LLVM's C API, has irfold clean it up as bitcode, takes it back and runs it.
 *
 *   cc llvm_jit.c $(pkg-config --cflags --libs irfold) $(llvm-config --cflags --ldflags --libs)
 */
#include <irfold.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Target.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

/* `int square(int x) { int y = x; return y * x; }`, with a stack slot as a front end would make. */
static LLVMModuleRef build(LLVMContextRef context) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("example", context);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMValueRef square = LLVMAddFunction(module, "square", LLVMFunctionType(i32, &i32, 1, 0));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, square, "entry"));
  LLVMValueRef x = LLVMGetParam(square, 0), slot = LLVMBuildAlloca(builder, i32, "slot");
  LLVMBuildStore(builder, x, slot);
  LLVMBuildRet(builder, LLVMBuildMul(builder, LLVMBuildLoad2(builder, i32, slot, "y"), x, "product"));
  LLVMDisposeBuilder(builder);
  return module;
}

/* A cleaned copy of `module`. */
static LLVMModuleRef clean(LLVMModuleRef module) {
  irfold_options *options = irfold_options_new();
  irfold_error *error = irfold_options_set(options, "passes", "clean");
  if (error) fail(error->message);

  LLVMMemoryBufferRef before = LLVMWriteBitcodeToMemoryBuffer(module);
  irfold_output *output;
  error = irfold_simplify(options, LLVMGetBufferStart(before), LLVMGetBufferSize(before), &output);
  if (error) fail(error->message);
  LLVMDisposeMemoryBuffer(before);
  irfold_options_free(options);
  printf("removed %zu of %zu instructions\n", output->removed_instructions, output->instructions);

  /* This buffer borrows irfold's bytes. */
  LLVMMemoryBufferRef after = LLVMCreateMemoryBufferWithMemoryRange(output->data, output->size, "clean", 0);
  LLVMModuleRef cleaned;
  if (LLVMParseBitcodeInContext2(LLVMGetModuleContext(module), after, &cleaned)) fail("LLVM cannot read it");
  LLVMDisposeMemoryBuffer(after);
  irfold_output_free(output);
  return cleaned;
}

int main(void) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef raw = build(context), module = clean(raw);
  LLVMDisposeModule(raw);
  LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);

  LLVMLinkInMCJIT();
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMExecutionEngineRef engine;
  char *message;
  if (LLVMCreateExecutionEngineForModule(&engine, module, &message)) fail(message);
  int (*square)(int) = (int (*)(int))(uintptr_t)LLVMGetFunctionAddress(engine, "square");
  printf("square(12) = %d\n", square(12));

  LLVMDisposeExecutionEngine(engine);
  LLVMContextDispose(context);
  return 0;
}
