/* Tests the installed library. AddressSanitizer checks ownership. The argument is the version. */
#include <errno.h>
#include <fenv.h>
#include <irfold.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

static const char SLOT[] =
    "define i8 @f() {\n  %p = alloca i8\n  store i8 3, ptr %p\n  %x = load i8, ptr %p\n  ret i8 %x\n}\n";
static const char SUM[] = "define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n";
static const char THREE[] = "define i8 @f() {\n  ret i8 3\n}\n";
static const char BROKEN[] = "define i8 @f() {\n  ret i8 %nowhere\n}\n";
static const char ROOT[] = "declare double @sqrt(double)\n"
                           "define double @f() {\n  %x = call double @sqrt(double 4.0)\n  ret double %x\n}\n";

/* Runs on a copy with no NUL after it, which is freed before the result is read. */
static irfold_error *run(const irfold_options *options, const char *bytes, size_t size, irfold_output **output) {
  char *copy = memcpy(malloc(size), bytes, size);
  irfold_error *error = irfold_simplify(options, copy, size, output);
  free(copy);
  CHECK(!error != !*output);
  return error;
}

static irfold_options *options_with(const char *name, const char *value) {
  irfold_options *options = irfold_options_new();
  CHECK(!irfold_options_set(options, name, value));
  return options;
}

static int gives(const irfold_options *options, const char *input, const char *part) {
  irfold_output *output;
  CHECK(!run(options, input, strlen(input), &output));
  CHECK(output->size == strlen(output->data));
  int found = strstr(output->data, part) != NULL;
  irfold_output_free(output);
  return found;
}

static int is_error(irfold_error *error, irfold_error_kind kind, const char *part) {
  int matches = error && error->kind == kind && strstr(error->message, part);
  irfold_error_free(error);
  return matches;
}

static void text_gives_text_and_counts(void) {
  irfold_output *output;
  CHECK(!run(NULL, SUM, strlen(SUM), &output));
  CHECK(!strcmp(output->data, THREE) && !strcmp(output->warnings, ""));
  CHECK(output->instructions == 2 && output->removed_instructions == 1);
  irfold_output_free(output);

  CHECK(!irfold_simplify(NULL, NULL, 0, &output));
  CHECK(output->size == 0 && !strcmp(output->data, ""));
  irfold_output_free(output);
}

static void each_option_has_its_effect(void) {
  static const struct { const char *name, *value, *input, *part; } cases[] = {
      {"passes", "clean", SLOT, THREE},
      {"passes", "mem2reg, dce", SLOT, THREE},
      {"passes", "", SUM, SUM},
      {"fuel", "0", SUM, SUM},
      {"triple", "riscv64-unknown-elf", SUM, "target triple = \"riscv64-unknown-elf\""},
      {"data_layout", "E-p:16:16", SUM, "target datalayout = \"E-p:16:16\""},
      {"function", "@f", "define i8 @f() { ret i8 0 }\ndefine i8 @g() { %x = add i8 1, 2 ret i8 %x }", "add"},
      {"disable_rule", "constant_fold", ROOT, "ret double %x"},
      {"disable_builtin", "sqrt", ROOT, "ret double %x"},
      {"disable_library_calls", "true", ROOT, "ret double %x"},
      {"disable_float_calls", "true", ROOT, "ret double %x"},
      {"ignore_optnone", "true", "define i8 @f() noinline optnone { %x = add i8 1, 2 ret i8 %x }", "ret i8 3"},
      {"keep_numbers", "true", "define i8 @f(i8 %x) { %1 = add i8 1, 2 %2 = add i8 %x, %1 ret i8 %2 }", "ret i8 %2"},
      {"llvm_version", "14",
       "define float @f(float %x) { %y = call float @llvm.minnum.f32(float %x, float %x) ret float %y }", "ret float %y"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    irfold_options *options = options_with(cases[i].name, cases[i].value);
    if (!gives(options, cases[i].input, cases[i].part) || gives(NULL, cases[i].input, cases[i].part)) {
      fprintf(stderr, "%s=%s makes no difference\n", cases[i].name, cases[i].value);
      exit(1);
    }
    irfold_options_free(options);
  }
}

static void a_wrong_option_changes_nothing(void) {
  static const char *const cases[][3] = {
      {"passes", "dce,licm", "`licm`"}, {"threads", "-1", "`-1`"},        {"keep_going", "maybe", "true or false"},
      {"llvm_version", "3", "LLVM 3"},  {"disable_rule", "none", "`none`"}, {"colour", "red", "colour"},
      {"data_layout", "?", "layout"},   {"passes", "solve", "`solve`"},
      {"triple", "\xff", "UTF-8"},      {"triple", NULL, "NULL"},         {NULL, "", "NULL"},
  };
  irfold_options *options = options_with("passes", "clean");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    CHECK(is_error(irfold_options_set(options, cases[i][0], cases[i][1]), IRFOLD_ERROR_KIND_ARGUMENT, cases[i][2]));
  CHECK(gives(options, SLOT, THREE));

  irfold_output *output;
  CHECK(!irfold_options_set(options, "function", "g"));
  CHECK(is_error(run(options, SUM, strlen(SUM), &output), IRFOLD_ERROR_KIND_ARGUMENT, "@g"));
  irfold_options_free(options);
}

static void errors_have_a_location(void) {
  irfold_output *output;
  irfold_error *error = run(NULL, BROKEN, strlen(BROKEN), &output);
  CHECK(error && error->line == 2 && error->column == 10 && error->offset == 0);
  CHECK(!strcmp(error->source_line, "  ret i8 %nowhere"));
  CHECK(is_error(error, IRFOLD_ERROR_KIND_INPUT, "nowhere"));

  error = run(NULL, "oops\0!", 6, &output);
  CHECK(error && !strcmp(error->source_line, "oops\\00!"));
  irfold_error_free(error);

  /* Bitcode whose first block is said to be longer than the file. */
  error = run(NULL, "BC\xc0\xde\x35\x14\0\0\xff\0\0\0\0\0\0\0", 16, &output);
  CHECK(error && error->kind == IRFOLD_ERROR_KIND_INPUT && error->line == 0 && error->offset > 0);
  irfold_error_free(error);
}

static void keep_going_warns(void) {
  irfold_options *options = options_with("keep_going", "true");
  irfold_output *output;
  CHECK(!run(options, BROKEN, strlen(BROKEN), &output));
  CHECK(!strcmp(output->data, BROKEN) && !strncmp(output->warnings, "2:10: ", 6));
  irfold_output_free(output);
  irfold_options_free(options);
}

static void wrong_arguments_are_errors(void) {
  irfold_output *output;
  CHECK(is_error(irfold_simplify(NULL, SUM, strlen(SUM), NULL), IRFOLD_ERROR_KIND_ARGUMENT, "output"));
  CHECK(is_error(irfold_simplify(NULL, NULL, 1, &output), IRFOLD_ERROR_KIND_ARGUMENT, "input"));
  CHECK(is_error(irfold_simplify(NULL, SUM, (size_t)-1, &output), IRFOLD_ERROR_KIND_INPUT, "limit"));
  CHECK(is_error(irfold_options_set(NULL, "fuel", "1"), IRFOLD_ERROR_KIND_ARGUMENT, "NULL"));
  irfold_error_free(NULL);
  irfold_options_free(NULL);
  irfold_output_free(NULL);
}

static void the_callers_rounding_mode_is_neither_used_nor_lost(void) {
  CHECK(!fesetround(FE_UPWARD));
  CHECK(gives(NULL, "define double @f() { %x = call double @llvm.cos.f64(double 0.1) ret double %x }", "0x3FEFD712F9A817C1"));
  CHECK(fegetround() == FE_UPWARD && !fesetround(FE_TONEAREST));
}

static void the_program_keeps_its_own_libm(void) {
  volatile double negative = -1;
  errno = 0;
  CHECK(isnan(sqrt(negative)) && errno == EDOM);
}

static void *simplify_many(void *options) {
  for (int i = 0; i < 50; i++) {
    irfold_output *output;
    CHECK(gives(options, SLOT, THREE));
    CHECK(is_error(run(options, BROKEN, strlen(BROKEN), &output), IRFOLD_ERROR_KIND_INPUT, "nowhere"));
  }
  return NULL;
}

static void threads_share_options(void) {
  irfold_options *options = options_with("passes", "clean");
  CHECK(!irfold_options_set(options, "threads", "2"));
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) CHECK(!pthread_create(&threads[i], NULL, simplify_many, options));
  for (int i = 0; i < 8; i++) CHECK(!pthread_join(threads[i], NULL));
  irfold_options_free(options);
}

int main(int argc, char **argv) {
  CHECK(argc == 2 && !strcmp(irfold_version(), argv[1]));
  text_gives_text_and_counts();
  each_option_has_its_effect();
  a_wrong_option_changes_nothing();
  errors_have_a_location();
  keep_going_warns();
  wrong_arguments_are_errors();
  the_callers_rounding_mode_is_neither_used_nor_lost();
  the_program_keeps_its_own_libm();
  threads_share_options();
  return 0;
}
